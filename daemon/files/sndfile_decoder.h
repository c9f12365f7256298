/* Decodes with libsndfile. It must not be given an MP3 file or junk, for which it prints. */
#pragma once

#include <sndfile.h>
#include <stdbool.h>

#include "files/file_range.h"
#include "files/sound_format.h"

/* Both return NULL if the library refuses the file. `seconds` is what the header claims. The range
 * must outlive the handle, which `sf_close` closes. */
SNDFILE *sndfile_decoder_open(const char *path, struct sound_format *format, double *seconds);
SNDFILE *sndfile_decoder_open_range(struct file_range *range, struct sound_format *format,
                                    double *seconds);

/* Returns how many interleaved frames it gave: 0 at the end, and -1 for damage. */
int sndfile_decoder_read(SNDFILE *handle, float *samples, int frames);

/* The first loop that the file marks, up to but without `end_frame`. False if there is none. */
bool sndfile_decoder_loop(SNDFILE *handle, int64_t *start_frame, int64_t *end_frame);
