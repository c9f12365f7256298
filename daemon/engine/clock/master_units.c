#include "engine/clock/master_units.h"

#include <stdlib.h>

#include "base/numbers.h"

enum { BEAT_TYPE_MAX = 64 };

/* A way fits if the position has moved as it says, within a share and a few ticks. */
static const double FIT_SHARE = 0.2, FIT_TICKS = 1.5;
static const double MARK_S = 0.02;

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

static bool same_beat(const struct transport *one, const struct transport *other)
{
    return one->beat == other->beat && one->bar == other->bar;
}

static bool fits(enum master_way way, const struct master_place *mark,
                 const struct master_place *place, int rate_hz)
{
    const bool ended_beat = !mark->knows_rounds && !same_beat(&mark->report, &place->report);
    const struct transport from =
        in_beats(way, mark->report, ended_beat ? last_round(&mark->report) : mark->rounds);
    const struct transport to = in_beats(way, place->report, place->rounds);
    const double expected = (double)(to.frame - from.frame) / rate_hz * from.bpm / 60;
    return fabs(beats_of(&to) - beats_of(&from) - expected) <=
           FIT_SHARE * expected + FIT_TICKS / to.ticks_per_beat;
}

static struct master_place place_after(const struct master_place *last,
                                       const struct transport *report)
{
    if (!same_beat(&last->report, report))
        return (struct master_place){.report = *report, .knows_rounds = true};
    struct master_place place = *last;
    place.report = *report;
    if (report->tick < last->report.tick)
        place.rounds = MIN(last->rounds + 1, last_round(report));
    return place;
}

/* After a start or a locate only the DAW's frame can tell, and only in a song of one tempo. */
static struct master_place first_place(const struct transport *report, int rate_hz)
{
    const double quarters = (double)report->position / rate_hz * report->bpm / 60;
    const double whole = quarters - report->tick / report->ticks_per_beat;
    struct master_place place = {.report = *report};
    place.knows_rounds = fabs(whole - round(whole)) * report->ticks_per_beat <= FIT_TICKS;
    if (place.knows_rounds)
        place.rounds = (int)(llabs(llround(whole)) % (last_round(report) + 1));
    return place;
}

static void measure(struct master_units *units, int rate_hz)
{
    const struct master_place *place = &units->last;
    for (int i = 0; i < MASTER_WAY_COUNT; i++) {
        const enum master_way way = (units->way + i) % MASTER_WAY_COUNT;
        if (fits(way, &units->mark, place, rate_hz)) {
            units->is_measured |=
                way != units->way || !same_beat(&units->mark.report, &place->report);
            units->way = way;
            break;
        }
    }
    if ((double)(place->report.frame - units->next_mark.report.frame) >= MARK_S * rate_hz) {
        units->mark = units->next_mark;
        units->next_mark = *place;
    }
}

struct transport master_units_in_beats(struct master_units *units, const struct transport *report,
                                       int rate_hz)
{
    struct transport sane = *report;
    if (!(sane.beat_type >= 1 && sane.beat_type <= BEAT_TYPE_MAX))
        sane.beat_type = 4;
    const struct transport *last = &units->last.report;
    const bool goes_on = last->has_tempo && sane.beat_type == last->beat_type &&
                         sane.position - last->position == sane.frame - last->frame;
    /* The way with the longer beat may find a beat late, but never plays one that is not there. */
    if (!units->is_measured)
        units->way = sane.beat_type < 4 ? MASTER_COUNTS_QUARTERS : MASTER_COUNTS_BEATS;
    if (goes_on && sane.beat_type != 4) {
        units->last = place_after(&units->last, &sane);
        measure(units, rate_hz);
    } else {
        units->last = units->mark = units->next_mark = first_place(&sane, rate_hz);
    }
    return in_beats(units->way, sane, units->last.rounds);
}
