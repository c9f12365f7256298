/* Learns what a microphone hears of our own speakers (the spill) and of steady noise, as powers in
 * bands. The room can only add to those, so the model follows the quietest moments. */
#pragma once

#include "analysis/dsp.h"
#include "messages/archive.h"

/* A band's power is a mean square, smoothed over about SPILL_MEMORY_S, and comes once a slice. */
enum { SPILL_BANDS = 24, SPILL_ECHOES = 18 };
#define SPILL_MEMORY_S 0.09f

/* It keeps what dies away from becoming denormal, and what divides from being 0. */
#define TINY_POWER 1e-20f

/* The spill in a band is its gain, times the sum over feeds and echoes by their weights. */
struct spill_model {
    float noise[SPILL_BANDS], gains[SPILL_BANDS];
    float feed_weights[FEEDS_MAX], echo_weights[SPILL_ECHOES];
};

/* What one model expects in this slice. */
struct spill_forecast {
    float spill[SPILL_BANDS];
    float dip[SPILL_BANDS];    /* more spill, should a dip in the room's response move */
    float unsure[SPILL_BANDS]; /* the power of recent tones and sudden sounds */
    float steady[SPILL_BANDS], peak[SPILL_BANDS], tones[SPILL_BANDS]; /* before the gain */
};

struct spill {
    int64_t age;
    int feeds, silent_slices;
    float scatter[SPILL_BANDS]; /* the deviation of ln(power) in steady noise */
    /* What was played, ever later and more blurred. */
    float echoes[FEEDS_MAX][SPILL_ECHOES][SPILL_BANDS];

    /* The learner never stops, so lasting music or talk pushes it up. The trusted model is the
     * learner as it was when the room was last empty, and the lower of the two counts. */
    struct spill_model learner, trusted;
    struct spill_forecast learner_forecast, trusted_forecast;
    float trust; /* grows to 1 while the learner hears an empty room */
    bool has_trusted;
    float volume; /* by which the trusted gains would fit best; 1 or more */
    int turned_slices;

    /* How much of the forecast each term has been of late, and how long it has been too low. */
    float gain_shares[SPILL_BANDS], feed_shares[FEEDS_MAX], echo_shares[SPILL_ECHOES];
    int under_slices[SPILL_BANDS];
};

struct spill_verdict {
    bool room_sounds;            /* the bands together hold more than chance explains */
    float expected[SPILL_BANDS]; /* the power that is not the room's, with a margin */
    float excess[SPILL_BANDS];   /* over that, in deviations */
};

void spill_init(struct spill *spill, const float widths_hz[SPILL_BANDS]);

struct spill_powers {
    int feeds;
    float played[FEEDS_MAX][SPILL_BANDS], heard[SPILL_BANDS];
    float tone_shares[SPILL_BANDS]; /* of what was played, 0..1 */
    bool has_music;                 /* in what the room has just added */
};

void spill_step(struct spill *spill, const struct spill_powers *powers,
                struct spill_verdict *verdict);

/* The trusted model. It is loaded only while there is none. */
void spill_save(const struct spill *spill, struct archive *archive);
void spill_load(struct spill *spill, const struct archive *archive);
