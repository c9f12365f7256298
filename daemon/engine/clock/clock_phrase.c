#include "engine/clock/clock_phrase.h"

#include <assert.h>

#include "base/numbers.h"
#include "engine/clock/clock_grid.h"

/* A drop is told after its kick rather than before, whether it is heard or called. */
static const double LATE_S = 0.32, LATE_BEATS_MIN = 0.5, LATE_BEATS_MAX = 0.8;

/* With no beats, a drop this soon after another is the same one. */
static const double SAME_DROP_S = 1;

/* Over a longer wait for the beats, those that were missed cannot be counted. */
static const double WAIT_MAX_S = 16;

/* The drop's beat is the first at or after this frame. */
static int64_t earliest_frame(const struct hop *hop, int64_t drop_frame, double beat_frames)
{
    const double late_frames =
        CLAMP(LATE_S * hop->rate_hz, LATE_BEATS_MIN * beat_frames, LATE_BEATS_MAX * beat_frames);
    return drop_frame - llround(late_frames);
}

static void overrule_tracker(struct clock *clock, const struct hop *hop)
{
    if (!clock->source->is_heard)
        return;
    clock->corrections.marked = clock->corrections.marked_by_drop = true;
    clock->corrections.beat_frames = hop->heard.grid.beat_frames;
}

/* The phrase's first beat, as an index of the beat history, which is not empty. It may lie outside.
 */
static int first_of_phrase(const struct clock *clock, const struct hop *hop,
                           const struct grid *grid)
{
    const struct beat_history *history = &clock->history;
    assert(history->length > 0);
    const int64_t earliest = earliest_frame(hop, hop->now, grid->beat_frames);
    int index = history->length;
    while (index > 0 && history->beats[index - 1].frame >= earliest)
        index--;
    if (clock->source->knows != KNOWS_BARS)
        return index;
    const struct beat *last = beat_history_last(history);
    const int beats_past_bar_line =
        ((last->in_bar + index - history->length) % last->meter + last->meter) % last->meter;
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
    struct beat_history *history = &clock->history;
    const int first = first_of_phrase(clock, hop, grid);
    if (first >= history->length) {
        if (!clock->drop_waits)
            hop->beats.restart = (struct restart){RESTART_AHEAD, *beat_history_last(history)};
        wait_for_beat(clock, hop);
        return;
    }
    const int kept = MAX(first, 0);
    struct beat former = history->beats[kept];
    beat_renumber(&former, former.number + first - kept);
    hop->beats.restart = (struct restart){RESTART_BEHIND, former};
    if (former.in_bar != 1)
        overrule_tracker(clock, hop);
    clock_count_from(clock, former.number, grid->meter);
    for (int i = kept; i < history->length; i++)
        beat_renumber(&history->beats[i], i - first);
    clock->drop_waits = false;
}

void phrase_follow(struct clock *clock, struct hop *hop)
{
    struct corrections *corrections = &clock->corrections;
    hop->beats.restart.kind = RESTART_NONE;
    if (hop->heard.hits[HIT_TRACK] > 0 && corrections->marked_by_drop)
        corrections->marked = corrections->marked_by_drop = false;
    if (hop->heard.hits[HIT_DROP] <= 0 || !settings_integer(hop->settings, PARAM_CLOCK_PHRASE_SYNC))
        return;

    const struct grid grid = clock_grid(clock, hop);
    corrections->doubled = false;
    if (grid.running && clock->history.length > 0) {
        restart_among_beats(clock, hop, &grid);
    } else if (clock->source->is_heard) {
        if (clock->drop_waits && hop->now - clock->drop_frame < hop_frames(hop, SAME_DROP_S))
            return;
        hop->beats.restart.kind = RESTART_WITHOUT_BEATS;
        wait_for_beat(clock, hop);
    }
}

int64_t phrase_number(struct clock *clock, const struct hop *hop, const struct grid *next,
                      int64_t number)
{
    if (next->frame - clock->drop_frame > hop_frames(hop, WAIT_MAX_S))
        clock->drop_waits = false;
    if (!clock->drop_waits || (clock->source->knows == KNOWS_BARS && number % next->meter != 0))
        return number;
    clock->drop_waits = false;
    if (clock->source->knows == KNOWS_BARS) {
        clock_count_from(clock, number, next->meter);
        return 0;
    }
    const int64_t earliest = earliest_frame(hop, clock->drop_frame, next->beat_frames);
    const int64_t missed = (int64_t)((double)MAX(next->frame - earliest, 0) / next->beat_frames);
    if ((number - missed) % next->meter != 0)
        overrule_tracker(clock, hop);
    return missed;
}
