/* The few pieces that every sound here is made of. */
#pragma once

#include "base/numbers.h"
#include "tape.h"

/* Slow changes are worked out once in this many frames. */
enum { CONTROL_FRAMES = 64 };

static inline float white(struct random *random)
{
    return random_between(random, -1, 1);
}

/* Evenly spread in pitch. */
static inline float random_hz(struct random *random, float low, float high)
{
    return low * powf(high / low, random_unit(random));
}

/* The wait for the next of some events that come at random, at that mean rate. */
static inline float random_wait(struct random *random, float per_second)
{
    return -logf(1 - random_unit(random)) / per_second;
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

/* A band of noise at one moment. Its level is `gain` whatever its width. */
struct band {
    float hz, q, gain;
    float grains_per_second; /* 0 is smooth; otherwise it is made of so many ticks */
};

enum { BANDS_MAX = 6 };

/* Fills in the bands, which start as zeros, for one side of the tape at one time. */
typedef void band_shape(const void *context, float seconds, int side, struct band bands[BANDS_MAX]);

/* Adds bands of noise that follow a shape. The two sides have noises of their own. */
void add_bands(struct tape *tape, struct random *random, band_shape *shape, const void *context);

/* A damped tone: a drop striking something, or a bubble, whose pitch rises as it dies. */
struct ping {
    float hz, decay_s;
    float rise; /* the share by which the pitch rises in each decay time */
};

void add_ping(struct tape *tape, float seconds, struct ping ping, struct pan pan);

/* A bubble in water, whose damping follows from its pitch. */
struct ping bubble_at(float hz);
