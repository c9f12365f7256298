/* A clip's low-pass filter: two poles, flat below its corner, and smooth however the corner moves.
 * Wide open, it is left out. */
#pragma once

#include "mixer/mix_context.h"

/* Zeroed, it is wide open. */
struct clip_filter {
    struct slew octaves; /* how far the corner lies below CUE_LOWPASS_OPEN_HZ */
    struct clip_filter_side {
        bool is_running;
        float band, low;
    } sides[SIDES_MAX];
};

/* 0 Hz is wide open too. */
void clip_filter_start(struct clip_filter *filter, float corner_hz);
void clip_filter_aim(struct clip_filter *filter, const struct mix_context *context,
                     float corner_hz);

/* Filters one side's quantum. The result is `samples` or `scratch`, which may be the same. */
const float *clip_filter_run(struct clip_filter *filter, const struct mix_context *context,
                             int side, const float *samples, float *scratch);
