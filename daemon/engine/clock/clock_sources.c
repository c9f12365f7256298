#include "engine/clock/clock_sources.h"

#include "base/numbers.h"
#include "engine/clock/clock_state.h"

static struct grid audio_grid(const struct clock *clock, const struct hop *hop)
{
    (void)clock;
    return hop->heard.grid;
}

static struct grid transport_grid(const struct clock *clock, const struct hop *hop)
{
    (void)hop;
    return clock->follower.grid;
}

static void transport_handle_command(struct clock *clock, const struct hop *hop,
                                     const struct command *command)
{
    if (command->id == COMMAND_TRANSPORT)
        follower_report(&clock->follower, &command->transport, hop->rate_hz,
                        settings_number(hop->settings, PARAM_CLOCK_BPM),
                        settings_integer(hop->settings, PARAM_CLOCK_METER), &clock->discontinuity);
}

static struct grid fixed_grid(const struct clock *clock, const struct hop *hop)
{
    (void)hop;
    return clock->fixed;
}

const struct clock_source clock_sources[] = {
    [CLOCK_SOURCE_AUDIO] = {.grid = audio_grid,
                            .knows = KNOWS_DOWNBEATS,
                            .least_gap_beats = 0.4,
                            .is_heard = true},
    [CLOCK_SOURCE_TRANSPORT] = {.grid = transport_grid,
                                .handle_command = transport_handle_command,
                                .knows = KNOWS_BARS,
                                .least_gap_beats = 0.5,
                                .keeps_late_frames = true},
    [CLOCK_SOURCE_FIXED] = {.grid = fixed_grid,
                            .knows = KNOWS_BEATS,
                            .least_gap_beats = 0.5,
                            .is_internal = true},
};

_Static_assert(COUNT_OF(clock_sources) == CLOCK_SOURCE_COUNT, "each choice needs a row");
