#include "engine/clock/clock_sources.h"

#include "base/numbers.h"
#include "engine/clock/clock_state.h"

/* How far a network and a busy sender may put /clock/sync off. */
static const double OSC_JITTER_S = 0.03;
/* It counts from when it came, unless the time line has moved by more than this since. */
static const double OSC_WAIT_MAX_S = 0.5;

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

static enum clock_state transport_watch(struct clock *clock, const struct hop *hop)
{
    (void)hop;
    if (!clock->follower.grid.running)
        return CLOCK_STOPPED;
    return clock->follower.lacks_master ? CLOCK_NO_TEMPO : CLOCK_RUNNING;
}

static struct grid with_our_meter(struct grid grid, const struct hop *hop)
{
    const int meter = settings_integer(hop->settings, PARAM_CLOCK_METER);
    grid.meter = meter ? meter : 4;
    return grid;
}

static struct grid reported_grid(const struct clock *clock, const struct hop *hop)
{
    return with_our_meter(clock->remote.grid, hop);
}

static enum clock_state reported_watch(struct clock *clock, const struct hop *hop)
{
    remote_watch(&clock->remote, hop->now, hop->rate_hz, &clock->discontinuity);
    return remote_state(&clock->remote);
}

static void link_handle_command(struct clock *clock, const struct hop *hop,
                                const struct command *command)
{
    if (command->id == COMMAND_CLOCK_REPORT && command->clock_report.source == CLOCK_SOURCE_LINK)
        remote_report(&clock->remote, &command->clock_report, hop->rate_hz, 0,
                      &clock->discontinuity);
}

static void osc_handle_command(struct clock *clock, const struct hop *hop,
                               const struct command *command)
{
    if (command->id != COMMAND_CLOCK_SYNC)
        return;
    const double bpm = command->numbers[1];
    const int64_t came = hop_frames(hop, command->seconds);
    const bool is_dated = llabs(came - hop->now) < hop_frames(hop, OSC_WAIT_MAX_S);
    const int64_t heard_frame = (is_dated ? came : hop->now) - hop->latency.playback_frames;
    const struct clock_report report = {.source = CLOCK_SOURCE_OSC,
                                        .state = bpm > 0 ? CLOCK_RUNNING : CLOCK_STOPPED,
                                        .frame = heard_frame,
                                        .beats = command->numbers[0],
                                        .bpm = bpm};
    remote_report(&clock->remote, &report, hop->rate_hz, OSC_JITTER_S, &clock->discontinuity);
}

static struct grid midi_grid(const struct clock *clock, const struct hop *hop)
{
    return with_our_meter(clock->midi.grid, hop);
}

static void midi_handle_command(struct clock *clock, const struct hop *hop,
                                const struct command *command)
{
    if (command->id == COMMAND_MIDI_SYSTEM)
        midi_follower_take(&clock->midi, &command->midi, hop->rate_hz, &clock->discontinuity);
}

static enum clock_state midi_watch(struct clock *clock, const struct hop *hop)
{
    midi_follower_watch(&clock->midi, hop->now, hop->rate_hz, &clock->discontinuity);
    return midi_follower_state(&clock->midi);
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
                            .steer_beats = 16,
                            .is_heard = true},
    [CLOCK_SOURCE_TRANSPORT] = {.grid = transport_grid,
                                .handle_command = transport_handle_command,
                                .watch = transport_watch,
                                .knows = KNOWS_BARS,
                                .least_gap_beats = 0.5,
                                .steer_beats = 0.5,
                                .keeps_late_frames = true},
    [CLOCK_SOURCE_FIXED] = {.grid = fixed_grid,
                            .knows = KNOWS_BEATS,
                            .least_gap_beats = 0.5,
                            .steer_beats = 0.5,
                            .is_internal = true},
    [CLOCK_SOURCE_LINK] = {.grid = reported_grid,
                           .handle_command = link_handle_command,
                           .watch = reported_watch,
                           .knows = KNOWS_BARS,
                           .least_gap_beats = 0.5,
                           .steer_beats = 2,
                           .keeps_late_frames = true},
    [CLOCK_SOURCE_MIDI] = {.grid = midi_grid,
                           .handle_command = midi_handle_command,
                           .watch = midi_watch,
                           .knows = KNOWS_BARS,
                           .least_gap_beats = 0.5,
                           .steer_beats = 4,
                           .keeps_late_frames = true},
    [CLOCK_SOURCE_OSC] = {.grid = reported_grid,
                          .handle_command = osc_handle_command,
                          .watch = reported_watch,
                          .knows = KNOWS_BARS,
                          .least_gap_beats = 0.5,
                          .steer_beats = 4,
                          .keeps_late_frames = true},
};

_Static_assert(COUNT_OF(clock_sources) == CLOCK_SOURCE_COUNT, "each choice needs a row");
