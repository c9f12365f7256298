/* A sound in the making: two channels in memory. A tape is a loop, so whatever is put past its end
 * comes round to its start. */
#pragma once

#include <stdbool.h>

#include "base/error.h"
#include "base/random.h"

enum { TAPE_RATE_HZ = 48000 };

struct tape {
    int frames;
    bool mono; /* only the left channel is written */
    float (*samples)[2];
};

/* A silent tape. The program ends if memory is short. */
struct tape tape_new(double seconds);
void tape_clear(struct tape *tape);

static inline int frames_of(double seconds)
{
    return (int)(seconds * TAPE_RATE_HZ + 0.5);
}

static inline float seconds_of(int frames)
{
    return (float)frames / TAPE_RATE_HZ;
}

/* The gains of a balance between left, at -1, and right, at 1. */
struct pan {
    float left, right;
};
struct pan pan_at(float balance, float gain);

static inline void tape_add(struct tape *tape, int frame, struct pan pan, float sample)
{
    float *to = tape->samples[frame < tape->frames ? frame : frame % tape->frames];
    to[0] += pan.left * sample;
    to[1] += pan.right * sample;
}

/* Adds a diffuse tail that falls by 60 dB in `seconds`. */
void tape_reverberate(struct tape *tape, float seconds, float gain);

void tape_fade(struct tape *tape, float in_s, float out_s);

/* Sets the RMS level, and rounds off whatever peaks would then pass full scale. */
void tape_set_level(struct tape *tape, float rms_db);

/* As 16-bit FLAC. */
bool tape_write(const struct tape *tape, const char *path, struct error *error);
