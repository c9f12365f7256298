/* How a clip is played this time: its pitch, level, fades and place, drawn as its pool's settings
 * allow. */
#pragma once

#include "engine/pools/excerpt.h"
#include "engine/pools/region.h"

/* The widest pitch_spread is two octaves, and a pool's pitch can take away two more. */
#define VARIATION_PITCH_MIN 0.25
#define VARIATION_SPEED_MIN (VARIATION_PITCH_MIN / 4)

/* How far ahead, beyond its fades, the end of a held sound is put. See retune.h. */
#define VARIATION_HOLD_S 6.0f

struct variation {
    int clip;        /* its index in the pool */
    float pitch;     /* as a ratio, on top of the pool's */
    float varied_db; /* its own share of gain_spread_db */
    float fade_in_s, fade_out_s;
    float width;
    bool trimmed; /* of the clip's silent ends, which would be holes in a bed */
    struct excerpt excerpt;
    struct source source;
};

/* A variation of a clip that sounds alone, and of one in a bed, which lies in the middle of the
 * region at an even level and has its fades set by its neighbours. */
struct variation variation_draw(const struct hop *hop, int member, int clip,
                                const struct excerpt *excerpt, const struct region *region,
                                struct random *random);
struct variation variation_draw_bed(const struct hop *hop, int member, int clip,
                                    const struct excerpt *excerpt, struct random *random);

/* Puts a bed's variation where the settings and the coast now have it. */
void variation_place_bed(struct variation *variation, const struct hop *hop, int member);

/* Where the settings and the coast now have a bed; false if it is to stay where it began. */
bool variation_follow_bed(const struct hop *hop, int member, struct source *source);

/* Whether the pool's clips are fitted to a number of beats now. */
bool variation_is_fitted(const struct hop *hop, int member);

/* How far it is transposed now, on top of its own pitch: to fit its beats, or else by the pool's
 * pitch, and to the key if the pool follows that. */
float variation_semitones(const struct variation *variation, const struct hop *hop, int member);

/* Clip frames for each frame played, at the pool's present pitch; or a generator's pitch. */
double variation_speed(const struct variation *variation, const struct hop *hop, int member);

/* How long it lasts at the engine's rate; at least 1. If it is held, that is until its first
 * end. */
int64_t variation_frames(const struct variation *variation, const struct hop *hop, int member);

/* What a clip's gain depends on. A playback keeps it, as a reload may take the clip away. */
struct clip_level {
    float loudness_lufs, peak;
    float gain; /* the file's own, linear */
};

struct clip_level variation_level(const struct variation *variation, const struct pool *pool);

/* The linear gain that the settings now give a clip of that level. */
float variation_gain(const struct variation *variation, const struct settings *settings, int member,
                     const struct clip_level *level);

/* The linear gain of the pool's send to the reverb. */
float variation_send(const struct settings *settings, int member);

struct cue variation_cue(const struct variation *variation, const struct hop *hop, int member,
                         int64_t frame);
