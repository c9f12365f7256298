/* Reads a sound file of any format, rate and channel count as stereo at the rate asked for, a piece
 * at a time. Lengths in headers are not trusted, and every sample comes out finite. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "messages/clip.h"
#include "schema/choices.h"

struct sound_reader;

/* NULL on failure; the error gives the cause and a remedy, but not the path. Never blocks on a
 * pipe or a device. */
struct sound_reader *sound_reader_open(const char *path, int rate_hz, struct error *error);
void sound_reader_close(struct sound_reader *reader);

/* Returns how many frames it gave: fewer than asked only at the end, and -1 for a damaged file. A
 * mono file fills both channels alike. */
int sound_reader_read(struct sound_reader *reader, float *left, float *right, int frames,
                      struct error *error);

/* As `sound_reader_open`, for a clip, whose rate is set. Fills in its form, azimuths and loop. A
 * file of more than two channels keeps them unless `wanted` is auto. */
struct sound_reader *sound_reader_open_clip(const char *path, enum POOL_CHANNELS wanted,
                                            struct clip *clip, struct error *error);
int sound_reader_channels(const struct sound_reader *reader);
/* As `sound_reader_read`, into that many channels. */
int sound_reader_read_channels(struct sound_reader *reader, float *const *channels, int frames,
                               struct error *error);

/* What the header claims, for a progress display; 0 if it claims nothing believable. */
double sound_reader_claimed_seconds(const struct sound_reader *reader);
