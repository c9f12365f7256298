/* /clock/phrase_sync: a drop starts the count again. Beats are renumbered and never moved, so none
 * is doubled or lost. A drop is better evidence of a bar line than the tracker's guess or the fixed
 * clock's count, but a DAW knows its bars, so there the count starts at the nearest bar line. */
#include "base/numbers.h"
#include "engine/clock/clock.h"

/* A drop is told after its kick rather than before, whether it is heard or called. */
static const double LATE_S = 0.32, LATE_BEATS_MIN = 0.5, LATE_BEATS_MAX = 0.8;

/* With no beats, a drop this soon after another is the same one. */
static const double SAME_DROP_S = 1;

/* Over a longer wait for the beats, those that were missed cannot be counted. */
static const double WAIT_S_MAX = 16;

/* The drop's beat is the first at or after this frame. */
static int64_t earliest_frame(const struct hop *hop, int64_t drop_frame, double period_frames)
{
    const double late_frames = CLAMP(LATE_S * hop->rate_hz, LATE_BEATS_MIN * period_frames,
                                     LATE_BEATS_MAX * period_frames);
    return drop_frame - llround(late_frames);
}

static void overrule_tracker(struct clock *clock, const struct hop *hop)
{
    if (clock->source != SOURCE_AUDIO)
        return;
    clock->corrections.marked = clock->corrections.marked_by_drop = true;
    clock->corrections.period = hop->heard.grid.period_frames;
}

/* The phrase's first beat, as an index of the ledger, which is not empty. It may lie outside. */
static int first_of_phrase(const struct clock *clock, const struct hop *hop,
                           const struct grid *grid)
{
    const struct ledger *ledger = &clock->ledger;
    const int64_t earliest = earliest_frame(hop, hop->now, grid->period_frames);
    int index = ledger->length;
    while (index > 0 && ledger->beats[index - 1].frame >= earliest)
        index--;
    if (clock->source != SOURCE_TRANSPORT)
        return index;
    const struct beat *last = ledger_last(ledger);
    const int beats_past_bar_line =
        ((last->place + index - ledger->length) % last->meter + last->meter) % last->meter;
    const int bar_line = index - beats_past_bar_line;
    return 2 * beats_past_bar_line <= last->meter ? bar_line : bar_line + last->meter;
}

static void wait_for_beat(struct clock *clock, const struct hop *hop)
{
    clock->drop_waits = true;
    clock->drop_frame = hop->now;
}

static void restart_among_beats(struct clock *clock, struct hop *hop, const struct grid *grid)
{
    struct ledger *ledger = &clock->ledger;
    const int first = first_of_phrase(clock, hop, grid);
    if (first >= ledger->length) {
        if (!clock->drop_waits)
            hop->pulse.restart = (struct restart){RESTART_AHEAD, *ledger_last(ledger)};
        wait_for_beat(clock, hop);
        return;
    }
    const int kept = MAX(first, 0);
    struct beat former = ledger->beats[kept];
    beat_renumber(&former, former.number + first - kept);
    hop->pulse.restart = (struct restart){RESTART_BEHIND, former};
    if (former.place != 1)
        overrule_tracker(clock, hop);
    clock_count_from(clock, former.number, grid->meter);
    for (int i = kept; i < ledger->length; i++)
        beat_renumber(&ledger->beats[i], i - first);
    clock->drop_waits = false;
}

void phrase_follow(struct clock *clock, struct hop *hop)
{
    struct corrections *corrections = &clock->corrections;
    hop->pulse.restart.kind = RESTART_NONE;
    if (hop->heard.hits[HIT_TRACK] > 0 && corrections->marked_by_drop)
        corrections->marked = corrections->marked_by_drop = false;
    if (hop->heard.hits[HIT_DROP] <= 0 || !settings_integer(hop->settings, PARAM_CLOCK_PHRASE_SYNC))
        return;

    const struct grid grid = clock_grid(clock, hop);
    corrections->doubled = false;
    if (grid.running && clock->ledger.length > 0) {
        restart_among_beats(clock, hop, &grid);
    } else if (clock->source == SOURCE_AUDIO) {
        if (clock->drop_waits && hop->now - clock->drop_frame < hop_frames(hop, SAME_DROP_S))
            return;
        hop->pulse.restart.kind = RESTART_WITHOUT_BEATS;
        wait_for_beat(clock, hop);
    }
}

int64_t phrase_number(struct clock *clock, const struct hop *hop, const struct grid *next,
                      int64_t number)
{
    if (next->frame - clock->drop_frame > hop_frames(hop, WAIT_S_MAX))
        clock->drop_waits = false;
    if (!clock->drop_waits || (clock->source == SOURCE_TRANSPORT && number % next->meter != 0))
        return number;
    clock->drop_waits = false;
    if (clock->source == SOURCE_TRANSPORT) {
        clock_count_from(clock, number, next->meter);
        return 0;
    }
    const int64_t earliest = earliest_frame(hop, clock->drop_frame, next->period_frames);
    const int64_t missed = (int64_t)((double)MAX(next->frame - earliest, 0) / next->period_frames);
    if ((number - missed) % next->meter != 0)
        overrule_tracker(clock, hop);
    return missed;
}
