#include "jack/port_latency.h"

#include "base/numbers.h"

/* No card takes longer, and the schedule of messages has to hold this much. */
enum { LATENCY_MAX_S = 4 };

static jack_latency_range_t range_of(jack_port_t *port, jack_latency_callback_mode_t mode)
{
    jack_latency_range_t range = {0};
    jack_port_get_latency_range(port, mode, &range);
    return range;
}

/* The low end of each range, since our own latency comes back in the high end when a DAW both
 * feeds and records us. */
static jack_nframes_t capture_frames(jack_port_t *const ports[INPUT_PORTS])
{
    jack_nframes_t frames = 0;
    for (int i = 0; i < INPUT_PORTS; i++)
        frames = MAX(frames, range_of(ports[i], JackCaptureLatency).min);
    return frames;
}

/* Of the input in which the beat is found. */
static jack_nframes_t beat_capture_frames(const struct process *process)
{
    for (int member = 0; member < INPUTS_MAX; member++) {
        const struct named_input *input = &process->named_inputs.members[member];
        if (input->is_open && process->live_stats->gives_beat[member])
            return input->file < 0 ? capture_frames(input->ports) : 0;
    }
    return process->file_input ? 0 : capture_frames(process->inputs);
}

/* The high end of each range, since a recorder beside the card reports none. */
static jack_nframes_t playback_frames(const struct process *process)
{
    jack_nframes_t frames = 0;
    for (int i = 0; i < process->output_count; i++)
        frames = MAX(frames, range_of(process->outputs[i], JackPlaybackLatency).max);
    return frames;
}

/* How long the programs that feed us take to reach the speakers. */
static jack_nframes_t players_playback_frames(const struct process *process)
{
    jack_nframes_t frames = 0;
    for (int i = 0; i < INPUT_PORTS; i++) {
        const char **names = jack_port_get_connections(process->inputs[i]);
        for (const char **name = names; name && *name; name++) {
            jack_port_t *player = jack_port_by_name(process->jack, *name);
            if (player)
                frames = MAX(frames, range_of(player, JackPlaybackLatency).max);
        }
        jack_free(names);
    }
    return frames;
}

/* So that a DAW sends its tracks in step with its mix. Returns whether any was new. */
static bool declare_for_named_inputs(struct process *process, jack_nframes_t frames)
{
    jack_latency_range_t range = {.min = frames, .max = frames};
    bool any_was_new = false;
    for (int member = 0; member < INPUTS_MAX; member++) {
        struct named_input *input = &process->named_inputs.members[member];
        if (!input->is_open || input->declared_frames == frames)
            continue;
        for (int i = 0; i < INPUT_PORTS; i++)
            jack_port_set_latency_range(input->ports[i], JackPlaybackLatency, &range);
        input->declared_frames = frames;
        any_was_new = true;
    }
    return any_was_new;
}

void port_latency_declare(struct process *process, struct declared_latency *declared)
{
    const struct declared_latency fresh = {
        .capture_frames = capture_frames(process->inputs),
        .playback_frames = playback_frames(process),
        .own_frames = (jack_nframes_t)process->live_stats->own_latency_frames};
    if (!declare_for_named_inputs(process, fresh.playback_frames) &&
        fresh.capture_frames == declared->capture_frames &&
        fresh.playback_frames == declared->playback_frames &&
        fresh.own_frames == declared->own_frames)
        return;
    *declared = fresh;
    jack_latency_range_t capture = {.min = fresh.capture_frames,
                                    .max = fresh.capture_frames + fresh.own_frames};
    jack_latency_range_t playback = {.min = fresh.playback_frames, .max = fresh.playback_frames};
    for (int i = 0; i < process->output_count; i++)
        jack_port_set_latency_range(process->outputs[i], JackCaptureLatency, &capture);
    for (int i = 0; i < INPUT_PORTS; i++)
        jack_port_set_latency_range(process->inputs[i], JackPlaybackLatency, &playback);
    jack_recompute_total_latencies(process->jack);
}

void port_latency_read(const struct process *process)
{
    const jack_nframes_t most = (jack_nframes_t)(LATENCY_MAX_S * process->server_rate_hz);
    const jack_nframes_t capture = beat_capture_frames(process);
    jack_nframes_t playback = playback_frames(process);
    if (!playback && !capture) /* We only listen, so it is the player that is heard. */
        playback = players_playback_frames(process);
    process->live_stats->capture_latency_frames = (int)MIN(capture, most);
    process->live_stats->playback_latency_frames = (int)MIN(playback, most);
}
