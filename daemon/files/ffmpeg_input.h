/* Shows FFmpeg one range of one file. It is allowed only containers of sound, and can open nothing
 * by name, so a playlist or a reference inside a file leads nowhere. */
#pragma once

#include <stdbool.h>

#include "files/file_range.h"

struct AVFormatContext;

enum container {
    CONTAINER_UNKNOWN,
    CONTAINER_PLAIN, /* WAV, AIFF, FLAC and the like, which libsndfile reads too */
    CONTAINER_OGG,
    CONTAINER_MP4,
    CONTAINER_OTHER,
};

/* Tells the container from the content. A file that is `expected` to be sound is searched further,
 * and needs less evidence. */
enum container ffmpeg_input_probe(struct file_range *range, bool expected);

/* Reads the header. Returns 0 or FFmpeg's error code. The range must outlive the input. */
int ffmpeg_input_open(struct AVFormatContext **input, struct file_range *range);
void ffmpeg_input_close(struct AVFormatContext *input);
