/* Shows FFmpeg one range of one file. It is allowed only containers of sound, and can open nothing
 * by name, so a playlist or a reference inside a file leads nowhere. */
#pragma once

#include <stdbool.h>

#include "files/file_range.h"

struct AVDictionary;
struct AVFormatContext;

enum container {
    CONTAINER_UNKNOWN,
    CONTAINER_PLAIN, /* WAV, AIFF, FLAC and the like, which libsndfile reads too */
    CONTAINER_OGG,
    CONTAINER_OTHER,
};

/* Tells the container from the content. A file that is `expected` to be sound is searched further,
 * and needs less evidence. */
enum container ffmpeg_input_probe(struct file_range *range, bool expected);

/* Reads the header. Returns 0 or FFmpeg's error code. The range must outlive the input.
 * `options` are the demuxer's, and may be NULL. */
int ffmpeg_input_open(struct AVFormatContext **input, struct file_range *range,
                      struct AVDictionary **options);
void ffmpeg_input_close(struct AVFormatContext *input);
