/* Keeps two signals from cancelling in their sum, as they do when one lead is wired the wrong way.
 * Signals that are alike or unrelated are left exactly as they are. It never allocates. */
#pragma once

#include <stdbool.h>

/* The mean product of two signals, and the mean of their two powers. */
struct likeness {
    float product, power;
};

/* Starts zeroed. */
struct polarity {
    struct likeness recent, lasting;
    float offsets[2]; /* each signal's DC */
    float heard_s;    /* of sound, since the start or the last quick decision */
    bool inverted;
    float turned; /* 0..1: how far the correction has faded in */
};

/* Takes the next finite samples of both, and turns `samples` over while they oppose `reference`. */
void polarity_correct(struct polarity *polarity, const float *reference, float *samples, int count,
                      int rate_hz);

/* The same for two whole sounds, with one decision for all of their length. */
void polarity_correct_whole(const float *reference, float *samples, long count);
