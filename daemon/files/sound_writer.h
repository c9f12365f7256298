/* Writes a render's sound, in the format that the file's extension names. */
#pragma once

#include "base/error.h"
#include "schema/settings.h"

struct sound_writer;

/* `seconds` is the expected length, or 0 if unknown. NULL on failure; errors name the path. */
struct sound_writer *sound_writer_open(const char *path, const struct settings *settings,
                                       int channels, int rate_hz, double seconds,
                                       struct error *error);
bool sound_writer_write(struct sound_writer *writer, float *const *channels, int frames,
                        struct error *error);

/* Finishes the file and frees the writer, which may be NULL. */
bool sound_writer_close(struct sound_writer *writer, struct error *error);
