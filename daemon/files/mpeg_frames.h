/* Finds the sound in an MP3 file, among tags, padding and junk, without decoding it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MPEG_FRAME_BYTES_MAX = 2881 };

struct mpeg_span {
    int64_t start, end; /* in bytes */
    int64_t frames, samples;
    int64_t claimed_bytes; /* by a Xing header in the first frame; 0 if there is none */
};

/* The offset after the ID3 tags at the start of a file of any format; 0 if there are none. */
int64_t mpeg_skip_tags(int descriptor);

/* Whether two bytes could begin a frame. */
static inline bool mpeg_has_sync(const unsigned char *bytes)
{
    return bytes[0] == 0xff && (bytes[1] & 0xe0) == 0xe0;
}

/* From the first run of whole frames at or after `offset` to the end of the last. A Xing header
 * that claims fewer frames than there are is left out, as a decoder would stop short for it. */
bool mpeg_find_frames(int descriptor, int64_t offset, struct mpeg_span *span);
