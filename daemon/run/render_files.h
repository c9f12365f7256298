/* The sound files that a render writes: --out, and the stems of --stems. */
#pragma once

#include "config/options.h"
#include "files/sound_writer.h"

/* Starts zeroed. It has a file for each set of outputs, or none where that is not wanted. */
struct render_files {
    int channels;
    char *paths[1 + BUSES_MAX];
    struct sound_writer *writers[1 + BUSES_MAX];
};

/* `seconds` is the expected length, or 0. `render_files_close` follows either way. */
bool render_files_open(struct render_files *files, const struct options *options,
                       const struct settings *settings, int channels, double seconds,
                       struct error *error);

/* `outputs` are as the mixer fills them. */
bool render_files_write(struct render_files *files, float *const *outputs, int frames,
                        struct error *error);
bool render_files_close(struct render_files *files, struct error *error);
