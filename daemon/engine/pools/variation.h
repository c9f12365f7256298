/* How a clip is played this time: its pitch, level, fades and place, drawn as its pool's settings
 * allow. */
#pragma once

#include "base/random.h"
#include "engine/voices.h"

/* The widest pitch_spread is two octaves, and a pool's pitch can take away two more. */
#define VARIATION_PITCH_MIN 0.25
#define VARIATION_SPEED_MIN (VARIATION_PITCH_MIN / 4)

struct variation {
    int clip;        /* its index in the pool */
    float pitch;     /* as a ratio, on top of the pool's */
    float varied_db; /* its own share of gain_spread_db */
    float fade_in_s, fade_out_s;
    float width;
    bool trimmed; /* of the clip's silent ends, which would be holes in a bed */
    struct source source;
};

/* A variation of a clip that sounds alone, and of one in a bed, which lies in the middle of the
 * region at an even level and has its fades set by its neighbours. */
struct variation variation_draw(const struct hop *hop, int member, int clip, struct random *random);
struct variation variation_draw_bed(const struct hop *hop, int member, int clip,
                                    struct random *random);

/* Puts a bed's variation where the settings and the coast now have it. */
void variation_place_bed(struct variation *variation, const struct hop *hop, int member);

/* Where the settings and the coast now have a bed; false if it is to stay where it began. */
bool variation_follow_bed(const struct hop *hop, int member, struct source *source);

/* How far the pool is transposed now: by its pitch, and to the key if it follows that. */
float variation_pool_semitones(const struct hop *hop, int member);

/* Clip frames for each frame played, at the pool's present pitch. */
double variation_speed(const struct variation *variation, const struct hop *hop, int member);

/* How long it lasts at the engine's rate; at least 1. */
int64_t variation_frames(const struct variation *variation, const struct hop *hop, int member);

/* The linear gain that the settings now give a clip of that loudness and peak. */
float variation_gain(const struct variation *variation, const struct settings *settings, int member,
                     float loudness_lufs, float peak);

struct cue variation_cue(const struct variation *variation, const struct hop *hop, int member,
                         int64_t frame);
