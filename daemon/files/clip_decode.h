/* One sound file, decoded into memory at the engine's rate and measured. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>

#include "base/error.h"
#include "messages/clip.h"
#include "schema/choices.h"

struct decoded_clip {
    struct clip clip;                  /* with no name, since pools may know one file by several */
    float *samples[CLIP_CHANNELS_MAX]; /* each channel with its guards */
    size_t bytes;
};

enum clip_decode_result {
    CLIP_DECODE_DONE,
    CLIP_DECODE_BAD,     /* the file's fault; the error says what it is */
    CLIP_DECODE_NO_ROOM, /* it needs more than `room_bytes` */
    CLIP_DECODE_FAILED,  /* abandoned, or the system is out of memory; the error says which */
};

/* Fills a zeroed clip, which must be cleared whatever the result. */
enum clip_decode_result clip_decode(struct decoded_clip *decoded, const char *path, int rate_hz,
                                    enum POOL_CHANNELS wanted, size_t room_bytes,
                                    const atomic_bool *abandoned, struct error *error);
void decoded_clip_clear(struct decoded_clip *decoded);
