/* Tells a kick from a bass note within its first milliseconds. Each rise in the bass is judged
 * twice. 80 ms on, it is plain what it was, and it is remembered as a kick or as something else.
 * The judge that must answer at once is told how like each of those the new sound is. */
#pragma once

#include "analysis/front_end.h"

enum {
    KICK_BANDS = BASS_BANDS + DRUM_COUNT + 1, /* the last is the whole signal */
    KICK_PAST_HOPS = 20,
    HINDSIGHT_HOPS = 16,
    ATTACK_CUES = 8 * KICK_BANDS,
    EARLY_CUES = ATTACK_CUES + 5,
    LATE_CUES = ATTACK_CUES + 4 * KICK_BANDS,
    JUDGE_UNITS = 32,
    JUDGE_SECOND_UNITS = 16,
    SHAPE_SIZE = 2 * KICK_BANDS,
    SHAPES_MAX = 48,
};

/* A perceptron. Each layer has a row for each of its inputs, after one of biases. */
struct kick_judge {
    float first[(1 + LATE_CUES) * JUDGE_UNITS];
    float second[(1 + JUDGE_UNITS) * JUDGE_SECOND_UNITS];
    float last[1 + JUDGE_SECOND_UNITS];
};

struct kick_judges {
    struct kick_judge early, late;
};

extern const struct kick_judges KICK_JUDGES;

/* A hop in which the bass rose, until it has been judged in hindsight. */
struct bass_rise {
    bool waiting;
    float level; /* which the cues are measured against */
    float cues[ATTACK_CUES];
    float shape[SHAPE_SIZE];
};

struct shapes {
    int count, next;
    float values[SHAPE_SIZE][SHAPES_MAX];
};

/* Zeroed, it is new. Times are in hops. */
struct kick {
    int64_t now;
    float past[KICK_PAST_HOPS][KICK_BANDS]; /* amplitudes, newest first */
    float peaks[KICK_BANDS], means[KICK_BANDS];
    struct bass_rise rises[HINDSIGHT_HOPS];
    struct shapes kicks, others;
    int64_t kick_times[3]; /* by hindsight, newest first; 0 for none */
    /* What each judge was last shown, and when. Training reads these. */
    float early_cues[EARLY_CUES], late_cues[LATE_CUES];
    int64_t early_time, late_time;
};

enum kick_verdict { KICK_NONE, KICK_LIKELY, KICK_SURE };

/* Each hop: whether a kick has just begun. It may say so for several hops in a row. */
enum kick_verdict kick_step(struct kick *kick, const struct kick_judges *judges,
                            const struct split *split, float power);

/* The amplitude of the bass in this hop. */
float kick_attack(const struct kick *kick);
