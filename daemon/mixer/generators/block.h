/* A generator works in steps of one length, however its frames are asked for: it decides what
 * happens in a step, and then makes that step's block of samples. */
#pragma once

enum { STEP_FRAMES = 256, SIDES = 2 };

struct block {
    float sides[SIDES][STEP_FRAMES];
};

/* What applies to all that sounds in a step. */
struct playback {
    float frame_s;
    float pitch, gain; /* ratios */
};

/* A frequency above this, in turns a frame, is not played. */
#define HIGHEST_TURNS 0.45f
