#include "jack/process.h"

#include <string.h>
#include <unistd.h>

#include "base/cpu.h"
#include "base/monotonic.h"
#include "base/numbers.h"
#include "jack/midi_input.h"
#include "messages/feeds.h"

enum { PAUSE_POLL_US = 1000 };

static int64_t ns_of_frames(const struct process *process, int64_t frames)
{
    return frames / process->rate_hz * 1000000000 +
           frames % process->rate_hz * 1000000000 / process->rate_hz;
}

/* JACK's estimate of the period's start is smoother than our own waking. Its clock is not the
 * system's, so only a difference is taken from it, and after an xrun not even that. */
static void tell_time(struct process *process, int64_t woke_ns, int frames)
{
    jack_nframes_t jack_frame;
    jack_time_t start_us = 0, next_us;
    float period_us;
    const bool known =
        jack_get_cycle_times(process->jack, &jack_frame, &start_us, &next_us, &period_us) == 0;
    const int64_t since_ns = (int64_t)(jack_get_time() - start_us) * 1000;
    const int64_t period_ns = ns_of_frames(process, frames);
    const int64_t start_ns = known && since_ns > -period_ns && since_ns < period_ns
                                 ? monotonic_ns() - since_ns
                                 : woke_ns;
    process->timeline.origin_ns = start_ns - ns_of_frames(process, process->frame);
    process->timeline.period_at_ns = woke_ns;
}

static struct transport read_transport(const struct process *process)
{
    jack_position_t position;
    const bool rolling = jack_transport_query(process->jack, &position) == JackTransportRolling;
    struct transport transport = {
        .frame = process->frame, .position = position.frame, .rolling = rolling};
    if (!(position.valid & JackPositionBBT))
        return transport;
    transport.has_tempo = true;
    transport.bar = position.bar;
    transport.beat = position.beat;
    transport.tick = position.tick;
    transport.ticks_per_beat = position.ticks_per_beat;
    transport.bpm = position.beats_per_minute;
    transport.beats_per_bar = position.beats_per_bar;
    transport.beat_type = position.beat_type;
    if (position.valid & JackBBTFrameOffset) /* The bar and beat are those of so many frames ago. */
        transport.tick +=
            position.bbt_offset * transport.bpm / 60 / process->rate_hz * transport.ticks_per_beat;
    return transport;
}

static void push_played(struct process *process, const struct input_block *block,
                        float *const *channels)
{
    struct played_block played;
    played.frame = block->frame;
    played.feeds = feeds_count(process->output_count);
    for (int feed = 0; feed < played.feeds; feed++)
        feeds_fold(played.samples[feed], feed, channels, process->output_count, block->frames);
    ring_push(process->engine_inbox->played, &played);
}

static void play_block(struct process *process, struct input_block *block,
                       const float *const inputs[2], float *const *channels, int offset)
{
    const float *const heard[2] = {block->samples[0], block->samples[1]};
    bool whole = true;
    if (process->file_input) {
        whole = file_input_take(process->file_input, block->samples[0], block->samples[1],
                                block->frames);
    } else {
        for (int channel = 0; channel < INPUT_PORTS; channel++)
            memcpy(block->samples[channel], inputs[channel] + offset,
                   block->frames * sizeof(float));
    }
    whole &= named_inputs_push(&process->named_inputs, block, offset, process->engine_inbox);
    if (process->file_input)
        mixer_run(process->mixer, process->cues, NULL, heard, channels, block->frames);
    else
        mixer_run(process->mixer, process->cues, heard, NULL, channels, block->frames);
    /* A file hears no speakers, and is itself in the outputs. */
    if (process->engine_inbox->wants_played && !process->file_input &&
        ring_room(process->engine_inbox->input) > 0)
        push_played(process, block, channels);
    if (!ring_push(process->engine_inbox->input, block) || !whole)
        process->live_stats->input_drops++;
}

static void note_load(struct process *process, int64_t woke_ns, int frames)
{
    const float share =
        (float)(monotonic_ns() - woke_ns + 1) / (float)ns_of_frames(process, frames);
    const int bin = (int)((log2f(share) + LOAD_OCTAVES_BELOW_FULL) * LOAD_BINS_PER_OCTAVE);
    atomic_fetch_add_explicit(&process->live_stats->load_counts[CLAMP(bin, 0, LOAD_BINS - 1)], 1,
                              memory_order_relaxed);
}

static void play_period(struct process *process, float *const *outputs, int output_count,
                        int frames)
{
    const float *const inputs[2] = {jack_port_get_buffer(process->inputs[0], frames),
                                    jack_port_get_buffer(process->inputs[1], frames)};
    const int hop_frames = process->rate_hz / HOPS_PER_SECOND;
    const bool completes_hop =
        (process->frame - process->first_frame) % hop_frames + frames >= hop_frames;
    const uint32_t late_before = mixer_late_cues(process->mixer);
    struct input_block block;
    block.transport = read_transport(process);
    process->live_stats->midi_drops +=
        midi_input_read(process->midi_input, process->frame, frames, process->engine_inbox->midi);
    named_inputs_begin_period(&process->named_inputs, frames);
    for (int offset = 0; offset < frames; offset += block.frames) {
        block.frame = process->frame + offset;
        block.frames = MIN(frames - offset, BLOCK_FRAMES);
        block.begins_period = offset == 0;
        float *channels[OUTPUTS_MAX];
        for (int channel = 0; channel < output_count; channel++)
            channels[channel] = outputs[channel] + offset;
        play_block(process, &block, inputs, channels, offset);
    }
    process->frame += frames;
    process->timeline.played_ns = ns_of_frames(process, process->frame);
    process->live_stats->period_frames = frames;
    process->live_stats->late_cues += mixer_late_cues(process->mixer) - late_before;
    if (completes_hop)
        engine_inbox_wake(process->engine_inbox);
}

int process_callback(jack_nframes_t frames, void *context)
{
    struct process *process = context;
    const int64_t woke_ns = monotonic_ns();
    float *outputs[OUTPUTS_MAX];
    const int output_count = process->output_count;
    if (!process->thread_id)
        process->thread_id = gettid();
    for (int channel = 0; channel < output_count; channel++)
        outputs[channel] = jack_port_get_buffer(process->outputs[channel], frames);
    leader_begin_period(&process->leader, (int)frames);
    process->in_callback = true;
    /* An export runs far faster than clients could follow, so the world waits for it in silence. */
    if (process_is_ready(process) && !process->freewheeling && frames) {
        cpu_flush_denormals();
        tell_time(process, woke_ns, (int)frames);
        leader_play_period(&process->leader, process->frame, (int)frames, process->rate_hz);
        play_period(process, outputs, output_count, (int)frames);
        const struct metered_period period = {.outputs = outputs,
                                              .channels = output_count,
                                              .frames = (int)frames,
                                              .rate_hz = process->rate_hz,
                                              .steady_ns = woke_ns};
        output_meter_add(&process->output_meter, &period, process->live_stats);
        note_load(process, woke_ns, (int)frames);
    } else {
        for (int channel = 0; channel < output_count; channel++)
            memset(outputs[channel], 0, frames * sizeof(float));
        process->timeline.period_at_ns = woke_ns;
    }
    process->in_callback = false;
    return 0;
}

void process_pause(struct process *process)
{
    process->ready_rate_hz = 0;
    while (process->in_callback)
        usleep(PAUSE_POLL_US);
}

bool process_is_ready(const struct process *process)
{
    const int ready_rate_hz = process->ready_rate_hz;
    return ready_rate_hz && ready_rate_hz == process->server_rate_hz;
}
