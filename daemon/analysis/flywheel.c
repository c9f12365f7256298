#include "analysis/flywheel.h"

enum { FAINT_BEATS_TO_HOLD = 2, STRONG_BEATS_TO_RELEASE = 3, HELD_BEATS_MAX = 128 };

static const float FAINT_SHARE = 0.1f; /* of the usual strength */
static const float THIN_SHARE = 0.2f;  /* of the usual thump */
static const float STRENGTH_SHARE = 0.2f;
static const float PERIOD_SHARE = 0.2f;
static const float DOUBT_BEATS = 8; /* the onsets' echoes take this long to die away */

static bool should_release(const struct flywheel *flywheel, const struct passing *passing)
{
    if (passing->idle)
        return false;
    if (!flywheel->sure || flywheel->strong_beats >= STRONG_BEATS_TO_RELEASE)
        return true;
    /* A machine's tempo is trusted over a quiet pulse; a band's is not. */
    bool in_doubt = flywheel->exact ? passing->other_beat : passing->clear_beat;
    return flywheel->held_beats >= (in_doubt ? DOUBT_BEATS : HELD_BEATS_MAX);
}

static void wind(struct flywheel *flywheel, const struct passing *passing)
{
    double period = passing->beat.period, former = flywheel->even.period;
    if (!passing->exact && fabs(period - former) < 0.04 * period)
        period = former + PERIOD_SHARE * (period - former);
    flywheel->even = (struct even_beats){passing->beat.time, period};
    flywheel->exact = passing->exact;
    flywheel->sure = passing->sure || passing->exact;
    flywheel->usual_strength = lerp(flywheel->usual_strength, passing->strength, STRENGTH_SHARE);
    flywheel->usual_thump = lerp(flywheel->usual_thump, passing->thump, STRENGTH_SHARE);
}

/* A machine's kick has dropped out and left only what plays between the beats, such as an open
 * hat. That can be as loud as ever, and the filter would take it for the beat. */
static bool is_hollow(const struct flywheel *flywheel, const struct passing *passing)
{
    return flywheel->exact && !passing->struck && !passing->other_beat &&
           passing->thump < THIN_SHARE * flywheel->usual_thump;
}

void flywheel_beat(struct flywheel *flywheel, const struct passing *passing)
{
    bool faint =
        passing->strength < FAINT_SHARE * flywheel->usual_strength || is_hollow(flywheel, passing);
    flywheel->faint_beats = faint ? MIN(flywheel->faint_beats + 1, HELD_BEATS_MAX) : 0;
    flywheel->strong_beats = faint ? 0 : MIN(flywheel->strong_beats + 1, HELD_BEATS_MAX);

    if (flywheel->holding) {
        flywheel->held_beats = MIN(flywheel->held_beats + 1, HELD_BEATS_MAX);
        if (!should_release(flywheel, passing))
            return;
        flywheel->holding = flywheel->sure = false;
        flywheel->usual_strength = passing->strength;
        flywheel->usual_thump = passing->thump;
    } else if (flywheel->even.period > 0 &&
               (passing->idle ||
                (flywheel->sure && flywheel->faint_beats >= FAINT_BEATS_TO_HOLD))) {
        flywheel->holding = true;
        flywheel->held_beats = flywheel->strong_beats = 0;
    } else if (!faint || !flywheel->sure) {
        wind(flywheel, passing);
    }
}
