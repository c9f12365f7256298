/* The strongest pitch, by aubio's YIN. All of it belongs to one thread. */
#pragma once

#include "analysis/front_end.h"

/* At the working rate. Half of it is the longest period, that of a five-string bass's low B. */
enum { PITCH_WINDOW = 2048 };

/* It keeps nothing from one window to the next, so one serves every input. */
struct pitch_detector;

/* Returns NULL when memory is short. */
struct pitch_detector *pitch_detector_new(int rate_hz, int hop_frames);
void pitch_detector_free(struct pitch_detector *detector);

/* Follows the pitch of one input. */
struct pitch {
    struct front_end front_end;
    int hops;   /* since the last look */
    int oldest; /* in the window, which is a ring */
    float window[PITCH_WINDOW];

    float note;       /* MIDI; the last clear one, or 0 */
    float confidence; /* 0..1 */
};

void pitch_init(struct pitch *pitch, int rate_hz, int hop_frames);

/* Takes a hop. Of the options it heeds the channel and the gate. */
void pitch_step(struct pitch *pitch, struct pitch_detector *detector, const float *const input[2],
                const struct listen_options *options);
