/* The few pieces that the demo's instruments are made of. */
#pragma once

#include "base/numbers.h"
#include "tape.h"

/* Slow changes are worked out once in this many frames. */
enum { CONTROL_FRAMES = 64 };

static inline float white(struct random *random)
{
    return random_between(random, -1, 1);
}

/* What a sample is multiplied by in each frame, to fall by 1/e in that time. */
static inline float decay_over(float seconds)
{
    return expf(-1 / (seconds * TAPE_RATE_HZ));
}

/* Steps a phase, in turns, and returns it. */
static inline float phase_step(float *phase, float hz)
{
    *phase += hz / TAPE_RATE_HZ;
    return *phase -= (float)(*phase >= 1);
}

static inline float sine(float turns)
{
    return sinf(2 * PI_F * turns);
}

/* A sawtooth whose jump is spread over two frames, so that little folds back. */
static inline float saw(float *phase, float hz)
{
    const float step = hz / TAPE_RATE_HZ, turns = phase_step(phase, hz);
    const float after = MAX(1 - turns / step, 0), before = MAX(1 - (1 - turns) / step, 0);
    return 2 * turns - 1 + after * after - before * before;
}

/* A two-pole state-variable filter with trapezoidal integrators, which is safe to sweep. */
enum filter_kind { LOW_PASS, BAND_PASS, HIGH_PASS };

struct filter {
    enum filter_kind kind;
    float tangent, damping, scale;
    float band_state, low_state;
};

static inline void filter_tune(struct filter *filter, float hz, float q)
{
    filter->tangent = tanf(PI_F * CLAMP(hz, 10, 20000) / TAPE_RATE_HZ);
    filter->damping = 1 / q;
    filter->scale = 1 / (1 + filter->tangent * (filter->tangent + filter->damping));
}

static inline struct filter filter_of(enum filter_kind kind, float hz, float q)
{
    struct filter filter = {.kind = kind};
    filter_tune(&filter, hz, q);
    return filter;
}

static inline float filter_step(struct filter *filter, float in)
{
    const float high =
        (in - (filter->damping + filter->tangent) * filter->band_state - filter->low_state) *
        filter->scale;
    const float band = filter->band_state + filter->tangent * high;
    const float low = filter->low_state + filter->tangent * band;
    filter->band_state = band + filter->tangent * high;
    filter->low_state = low + filter->tangent * band;
    return filter->kind == LOW_PASS    ? low
           : filter->kind == HIGH_PASS ? high
                                       : band * filter->damping;
}
