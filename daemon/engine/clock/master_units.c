#include "engine/clock/master_units.h"

#include <stdlib.h>

#include "base/numbers.h"

enum { BEAT_TYPE_MAX = 64 };

/* A way fits if the position has moved as it says, within a share and a few ticks. */
static const double FIT_SHARE = 0.2, FIT_TICKS = 1.5;

static struct transport in_beats(enum master_way way, struct transport report, int rounds)
{
    const double quarters = 4.0 / report.beat_type;
    if (way != MASTER_COUNTS_BEATS)
        report.bpm /= quarters;
    if (way == MASTER_COUNTS_QUARTERS) {
        report.tick += rounds * report.ticks_per_beat;
        report.ticks_per_beat *= quarters;
    }
    return report;
}

static double beats_of(const struct transport *report)
{
    return (double)report->bar * ceilf(report->beats_per_bar) + report->beat +
           report->tick / report->ticks_per_beat;
}

static int last_round(const struct transport *report)
{
    return MAX((int)(4 / report->beat_type) - 1, 0);
}

static bool fits(enum master_way way, const struct master_units *units,
                 const struct transport *report, int rounds, int rate_hz)
{
    const bool is_new_beat = report->beat != units->last.beat || report->bar != units->last.bar;
    const int last_rounds =
        is_new_beat && !units->knows_rounds ? last_round(report) : units->rounds;
    const struct transport from = in_beats(way, units->last, last_rounds);
    const struct transport to = in_beats(way, *report, rounds);
    const double expected = (double)(to.frame - from.frame) / rate_hz * from.bpm / 60;
    return fabs(beats_of(&to) - beats_of(&from) - expected) <=
           FIT_SHARE * expected + FIT_TICKS / to.ticks_per_beat;
}

static void measure(struct master_units *units, const struct transport *report, int rate_hz)
{
    const bool is_new_beat = report->beat != units->last.beat || report->bar != units->last.bar;
    int rounds = is_new_beat ? 0 : units->rounds;
    if (!is_new_beat && report->tick < units->last.tick) {
        units->rounds = MIN(units->rounds, MAX(last_round(report) - 1, 0));
        rounds = MIN(units->rounds + 1, last_round(report));
    }
    for (int i = 0; i < MASTER_WAY_COUNT; i++) {
        const enum master_way way = (units->way + i) % MASTER_WAY_COUNT;
        if (fits(way, units, report, rounds, rate_hz)) {
            units->is_measured |= way != units->way || is_new_beat;
            units->way = way;
            break;
        }
    }
    units->rounds = rounds;
    units->knows_rounds |= is_new_beat;
}

/* After a start or a locate only the DAW's frame can tell, and only in a song of one tempo. */
static void guess_rounds(struct master_units *units, const struct transport *report, int rate_hz)
{
    const double quarters = (double)report->position / rate_hz * report->bpm / 60;
    const double whole = quarters - report->tick / report->ticks_per_beat;
    units->knows_rounds = fabs(whole - round(whole)) * report->ticks_per_beat <= FIT_TICKS;
    units->rounds =
        units->knows_rounds ? (int)(llabs(llround(whole)) % (last_round(report) + 1)) : 0;
}

struct transport master_units_in_beats(struct master_units *units, const struct transport *report,
                                       int rate_hz)
{
    struct transport sane = *report;
    if (!(sane.beat_type >= 1 && sane.beat_type <= BEAT_TYPE_MAX))
        sane.beat_type = 4;
    const struct transport *last = &units->last;
    const bool goes_on = last->has_tempo && sane.beat_type == last->beat_type &&
                         sane.position - last->position == sane.frame - last->frame;
    /* The way with the longer beat may find a beat late, but never plays one that is not there. */
    if (!units->is_measured)
        units->way = sane.beat_type < 4 ? MASTER_COUNTS_QUARTERS : MASTER_COUNTS_BEATS;
    if (sane.beat_type == 4)
        units->rounds = 0;
    else if (goes_on)
        measure(units, &sane, rate_hz);
    else
        guess_rounds(units, &sane, rate_hz);
    units->last = sane;
    return in_beats(units->way, sane, units->rounds);
}
