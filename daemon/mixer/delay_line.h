/* A fixed delay, used a block at a time, and the allpass filter that is made of one. */
#pragma once

#include "mixer/kernels.h"

struct delay_line {
    float *samples;
    int frames;
    int oldest; /* the index of the sample that comes out next */
};

/* The length of a line of about that time. It is a prime, so that the echoes of two lines seldom
 * fall together. */
int delay_line_frames(float delay_ms, int rate_hz);

/* Takes its samples from `*memory`, and moves that on. */
void delay_line_init(struct delay_line *line, int frames, float **memory);

/* Empties the line, and gives it a length that is at most its first. */
void delay_line_restart(struct delay_line *line, int frames);

/* Reading gives the oldest samples, which writing pushes out; they are in the line or in `scratch`.
 * `count` is at most the line's length. */
const float *delay_line_read(const struct delay_line *line, float *scratch, int count);
void delay_line_write(struct delay_line *line, const float *in, int count);

/* Delays the samples in place, for any count. */
void delay_line_run(struct delay_line *line, float *samples, int count);

/* Schroeder's allpass filter, in place and for any count. */
void delay_line_allpass(struct delay_line *line, const struct kernels *kernels, float feedback,
                        float *samples, int count);
