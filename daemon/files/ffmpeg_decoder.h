/* Decodes the first sound track of a file with FFmpeg. As in other players, a packet that cannot be
 * decoded is left out. */
#pragma once

#include "base/error.h"
#include "files/file_range.h"
#include "files/sound_format.h"

struct ffmpeg_decoder;

/* NULL on failure. `seconds` is what the header claims, or 0. The range must outlive the decoder.
 */
struct ffmpeg_decoder *ffmpeg_decoder_open(struct file_range *range, struct sound_format *format,
                                           double *seconds, struct error *error);
void ffmpeg_decoder_close(struct ffmpeg_decoder *decoder);

/* Returns how many interleaved frames it gave, and their format, which may change within a file:
 * 0 at the end, and -1 for damage. */
int ffmpeg_decoder_read(struct ffmpeg_decoder *decoder, float *samples, int room_samples,
                        struct sound_format *format);
