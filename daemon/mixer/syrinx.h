/* A bird's voice: turns one syllable into samples. The samples do not depend on how the calls are
 * split, and hold nothing that would fold over at half the rate. */
#pragma once

#include <stdbool.h>

#include "base/realtime.h"
#include "messages/syllable.h"
#include "mixer/syrinx_grain.h"

enum { SYRINX_BLOCK_FRAMES = 128 };

/* Plain data. Zeroed, it is a syllable that has ended. */
struct syrinx {
    struct syllable syllable;
    int32_t sung_frames;
    bool wide; /* use AVX2; tests clear it after syrinx_start */
    int harmonics;
    float frame_s;
    float scale;                /* brings the sources' sum to the syllable's gain */
    float phase, second_phase;  /* in turns, at the start of the next block */
    float last_step, last_gain; /* and the pitch, in turns a frame, and the gain there */
    float block[SYRINX_BLOCK_FRAMES];
    struct grain_loop loop;
};

/* This is the only call that reads the grain's clip. */
void syrinx_start(struct syrinx *syrinx, const struct syllable *syllable, int rate_hz) REALTIME;

/* Writes up to `frames` mono samples, and returns how many: fewer once the syllable has ended. */
int syrinx_sing(struct syrinx *syrinx, float *out, int frames) REALTIME;
