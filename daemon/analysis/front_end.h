/* The front end: brings the input to one channel at a working rate of at most 32 kHz, and splits
 * off what the later stages need. All that follows is the same whatever the engine's rate. */
#pragma once

#include "analysis/dsp.h"
#include "analysis/heard.h"
#include "base/polarity.h"

enum { HALVINGS_MAX = 3, HALVER_REACH = 9, WORK_SAMPLES_MAX = 32000 / HOPS_PER_SECOND + 2 };

enum drum { DRUM_KICK, DRUM_SNARE, DRUM_HAT, DRUM_COUNT };

enum { BASS_BANDS = 8 };

/* One value for each drum, and one for the harmony's low-pass. */
typedef float four_filters __attribute__((vector_size(4 * sizeof(float))));

struct halver {
    int length;
    float samples[HOP_FRAMES_MAX + 2 * HALVER_REACH + 2];
};

struct front_end {
    int rate_hz, hop_frames, halvings, low_stride;
    float work_rate_hz, low_rate_hz;
    int delay_frames; /* working sample n is the input's frame (n << halvings) - delay_frames */
    struct {
        four_filters b0, b1, b2, a1, a2, z1, z2;
    } sections[2];
    struct {
        float gain[BASS_BANDS], a1[BASS_BANDS], a2[BASS_BANDS], z1[BASS_BANDS], z2[BASS_BANDS];
    } bass;
    struct halver halvers[HALVINGS_MAX];
    struct polarity polarity;
    float offset; /* the input's DC */
    int low_wait;
    float mono[HOP_FRAMES_MAX];
};

/* What one hop gives. */
struct split {
    int count, low_count;
    float samples[WORK_SAMPLES_MAX]; /* at the working rate */
    float low[WORK_SAMPLES_MAX];     /* at about 4 kHz */
    float top_power;                 /* the mean square of the octave lost in the last halving */
    float drum_powers[DRUM_COUNT];
    float bass_powers[BASS_BANDS]; /* in wide bands from 45 Hz to 1 kHz */
};

void front_end_init(struct front_end *front_end, int rate_hz, int hop_frames);

/* Takes a hop, and returns its mean square. */
float front_end_mix(struct front_end *front_end, const float *const input[2],
                    enum AUDIO_CHANNEL channel);

/* Splits the hop last mixed. Call front_end_restart first if hops have been left out. */
void front_end_split(struct front_end *front_end, struct split *split);
void front_end_restart(struct front_end *front_end);
