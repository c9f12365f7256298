#include "analysis/build.h"

enum { SPANS = 3 }; /* of a bar each */

static const float TREBLE_STEP_DB = 0.45f, TREBLE_CLIMB_DB = 2.5f; /* in each span, and in all */
static const float BASS_STEP_DB = 1.2f, BASS_SINK_DB = 6;
static const float FADE_SHARE = 0.5f; /* a band that moves this much with the other is in a fade */
static const float EVEN_SHARE = 0.7f; /* a span with more of the whole change is a step */
static const float BASS_OUT_DB = 10;  /* so far under its recent height, its wandering is no fade */
static const float RECENT_S = 40;

/* A slope takes three bars to show, so the tension starts faster than it goes on. */
static const float FIRST_TENSION = 0.4f, FIRST_RISE_S = 1.5f, FULL_RISE_S = 10;
/* It waits this long for the drop, through a gap or a held note. */
static const float WAIT_S = 3, FALL_S = 2;

struct slope {
    float least_db, most_db, total_db; /* the changes over single spans, and over all */
};

static struct slope slope_of(const struct trail *trail, int span_looks)
{
    const float *db = trail_past(trail);
    struct slope slope = {
        .least_db = INFINITY, .most_db = -INFINITY, .total_db = db[0] - db[SPANS * span_looks]};
    for (int span = 0; span < SPANS; span++) {
        const float change_db = db[span * span_looks] - db[(span + 1) * span_looks];
        slope.least_db = MIN(slope.least_db, change_db);
        slope.most_db = MAX(slope.most_db, change_db);
    }
    return slope;
}

static bool bass_is_out(const struct bar_levels *levels)
{
    const float *db = trail_past(&levels->db[BROAD_BASS]);
    return db[0] < highest_of(db, (int)MIN(looks_in(RECENT_S), levels->looks)) - BASS_OUT_DB;
}

static bool is_climbing(const struct build *build, const struct bar_levels *levels)
{
    const int span_looks = looks_in(levels->bar_s);
    if (build->looks <= (SPANS + 1) * span_looks)
        return false;
    const struct slope treble = slope_of(&levels->db[BROAD_TREBLE], span_looks);
    const struct slope bass = slope_of(&levels->db[BROAD_BASS], span_looks);
    if (treble.least_db > TREBLE_STEP_DB && treble.total_db > TREBLE_CLIMB_DB &&
        treble.most_db < EVEN_SHARE * treble.total_db)
        return bass.total_db < FADE_SHARE * treble.total_db || bass_is_out(levels);
    return bass.most_db < -BASS_STEP_DB && bass.total_db < -BASS_SINK_DB &&
           bass.least_db > EVEN_SHARE * bass.total_db && treble.least_db > -TREBLE_STEP_DB;
}

void build_look(struct build *build, const struct bar_levels *levels, bool musical)
{
    /* A riser is noise, so a build that has begun may go on through what is not music. */
    if (musical || build->tension > 0)
        build->looks = MIN(build->looks + 1, TRAIL_LENGTH);
    else
        build->looks = 0;

    if (is_climbing(build, levels)) {
        build->flat_looks = 0;
        const float rise_s =
            build->tension < FIRST_TENSION ? FIRST_RISE_S / FIRST_TENSION : FULL_RISE_S;
        build->tension = MIN(build->tension + LOOK_S / rise_s, 1);
        return;
    }
    build->flat_looks = MIN(build->flat_looks + 1, TRAIL_LENGTH);
    if (build->tension < FIRST_TENSION || build->flat_looks > looks_in(WAIT_S))
        build->tension = MAX(build->tension - LOOK_S / FALL_S, 0);
}
