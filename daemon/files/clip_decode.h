/* One sound file, decoded into memory at the engine's rate and measured. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>

#include "base/error.h"
#include "messages/clip.h"

struct recording {
    struct clip clip;  /* with no name, since pools may know one file by several */
    float *samples[2]; /* each channel with its guards */
    size_t bytes;
};

enum recording_result {
    RECORDING_DONE,
    RECORDING_BAD,     /* the file's fault; the problem says what it is */
    RECORDING_NO_ROOM, /* it needs more than `room_bytes` */
    RECORDING_FAILED,  /* abandoned, or the system is out of memory; the problem says which */
};

/* Fills a zeroed recording, which must be cleared whatever the result. */
enum recording_result recording_decode(struct recording *recording, const char *path, int rate_hz,
                                       size_t room_bytes, const atomic_bool *abandoned,
                                       struct problem *problem);
void recording_clear(struct recording *recording);
