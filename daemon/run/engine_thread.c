#include "run/engine_thread.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>

#include "base/cpu.h"
#include "base/numbers.h"
#include "run/priority.h"

/* Between two hops, so that a flood of commands cannot hold up the music. */
enum { COMMANDS_PER_TURN = 1024 };
enum { WAITING_STREAMS_MAX = 24 };

struct engine_thread {
    struct engine *engine;
    int rate_hz;
    struct engine_thread_links links;
    struct engine_inbox inbox;

    int held_frames; /* of the hop being gathered */
    float hop[2][HOP_FRAMES_MAX];
    struct named_hop {
        const struct named_block *block; /* that goes with the block being heard, or NULL */
        bool has_sound;                  /* else `samples` are stale */
        float samples[2][HOP_FRAMES_MAX];
    } named[INPUTS_MAX];
    const struct played_block *played_block; /* that goes with the block being heard, or NULL */
    struct feeds played;

    size_t other_events; /* pushed so far, and not streams */

    pthread_t thread;
    struct priority priority;
    bool started;
    _Atomic uint32_t rounds;
    _Atomic bool stopping;
};

/* A command waits while its events and those of the next hop might not fit. Streams alone never
 * hold it up. */
static bool has_room(const struct engine_thread *engine_thread)
{
    return ring_room(engine_thread->links.outputs.events) >= (size_t)2 * EVENT_BURST_MAX;
}

static void keep_priority(struct engine_thread *engine_thread)
{
    priority_keep(&engine_thread->priority, ENGINE_PRIORITY,
                  engine_thread->links.live_stats->priority);
}

static void handle_waiting_commands(struct engine_thread *engine_thread)
{
    const double seconds = (double)engine_now(engine_thread->engine) / engine_thread->rate_hz;
    const struct command *command;
    for (int i = 0; i < COMMANDS_PER_TURN && has_room(engine_thread) &&
                    (command = ring_peek(engine_thread->links.commands));
         i++) {
        engine_handle_command(engine_thread->engine, command);
        ring_skip(engine_thread->links.commands);
        keep_priority(engine_thread);
    }
    while (has_room(engine_thread) && (command = ring_peek(engine_thread->inbox.timed)) &&
           command->seconds <= seconds) {
        engine_handle_command(engine_thread->engine, command);
        ring_skip(engine_thread->inbox.timed);
        keep_priority(engine_thread);
    }
}

static void cover_period_and_offsets(struct engine_thread *engine_thread)
{
    const struct settings *settings = engine_settings(engine_thread->engine);
    float earliest_ms = 0;
    for (int member = 0; member < TARGETS_MAX; member++)
        if (settings_target_is_on(settings, member))
            earliest_ms =
                MIN(earliest_ms, settings_number(settings, PARAM_TARGET_OFFSET_MS + member));
    const struct demand *demand = engine_demand(engine_thread->engine);
    for (int group = 0; group < OFFSET_GROUPS_MAX; group++)
        earliest_ms = MIN(earliest_ms, (float)demand->offsets_ms[group]);
    struct live_stats *live_stats = engine_thread->links.live_stats;
    live_stats->lead_frames = engine_cover_frames(
        engine_thread->engine, 2 * live_stats->period_frames +
                                   engine_hop_frames(engine_thread->engine) +
                                   (int)(-earliest_ms / 1000 * (float)engine_thread->rate_hz));
}

/* Under a DAW's transport our sound lies on its time line already, and must not be moved. */
static void follow_latency(struct engine_thread *engine_thread)
{
    const struct settings *settings = engine_settings(engine_thread->engine);
    struct live_stats *live_stats = engine_thread->links.live_stats;
    const struct latency latency = latency_in_force(live_stats, settings);
    const bool declares = settings_integer(settings, PARAM_JACK_COMPENSATE) &&
                          settings_integer(settings, PARAM_CLOCK_SOURCE) != CLOCK_SOURCE_TRANSPORT;
    engine_set_latency(engine_thread->engine, &latency);
    live_stats->own_latency_frames = declares ? live_stats->lead_frames : 0;
    const int beat_from = settings_input_named_by(settings, PARAM_AUDIO_BEAT_FROM);
    for (int member = 0; member < INPUTS_MAX; member++)
        live_stats->gives_beat[member] = member == beat_from;
}

/* An input with no blocks costs nothing; one with gaps has silence in them. */
static void gather_named(struct named_hop *named, int held_frames, int64_t done, int count)
{
    if (held_frames == 0)
        named->has_sound = false;
    if (!named->block && !named->has_sound)
        return;
    for (int channel = 0; channel < 2; channel++) {
        float *samples = named->samples[channel];
        if (!named->has_sound)
            memset(samples, 0, held_frames * sizeof(float));
        if (named->block)
            memcpy(samples + held_frames, named->block->samples[channel] + done,
                   count * sizeof(float));
        else
            memset(samples + held_frames, 0, count * sizeof(float));
    }
    named->has_sound = true;
}

/* As for a named input. */
static void gather_played(struct engine_thread *engine_thread, int64_t done, int count)
{
    const struct played_block *block = engine_thread->played_block;
    struct feeds *played = &engine_thread->played;
    if (engine_thread->held_frames == 0)
        played->count = 0;
    if (!block)
        return;
    for (; played->count < block->feeds; played->count++)
        memset(played->samples[played->count], 0,
               engine_hop_frames(engine_thread->engine) * sizeof(float));
    for (int feed = 0; feed < block->feeds; feed++)
        memcpy(played->samples[feed] + engine_thread->held_frames, block->samples[feed] + done,
               count * sizeof(float));
}

static void feed_named(struct engine_thread *engine_thread)
{
    for (int member = 0; member < INPUTS_MAX; member++) {
        const struct named_hop *named = &engine_thread->named[member];
        if (named->has_sound)
            engine_feed_input(engine_thread->engine, member, named->samples[0], named->samples[1]);
    }
}

/* NULL samples are silence. */
static void hear(struct engine_thread *engine_thread, const float (*samples)[BLOCK_FRAMES],
                 int64_t frames)
{
    const int hop_frames = engine_hop_frames(engine_thread->engine);
    assert(hop_frames <= HOP_FRAMES_MAX);
    for (int64_t done = 0; done < frames && !engine_thread->stopping;) {
        const int count = (int)MIN(frames - done, hop_frames - engine_thread->held_frames);
        for (int channel = 0; channel < 2; channel++)
            if (samples)
                memcpy(engine_thread->hop[channel] + engine_thread->held_frames,
                       samples[channel] + done, count * sizeof(float));
            else
                memset(engine_thread->hop[channel] + engine_thread->held_frames, 0,
                       count * sizeof(float));
        for (int member = 0; member < INPUTS_MAX; member++)
            gather_named(&engine_thread->named[member], engine_thread->held_frames, done, count);
        gather_played(engine_thread, done, count);
        done += count;
        engine_thread->held_frames += count;
        if (engine_thread->held_frames < hop_frames)
            continue;
        engine_thread->held_frames = 0;
        handle_waiting_commands(engine_thread);
        feed_named(engine_thread);
        engine_feed_played(engine_thread->engine, &engine_thread->played);
        engine_hop(engine_thread->engine, engine_thread->hop[0], engine_thread->hop[1]);
        keep_priority(engine_thread);
        engine_thread->rounds++;
    }
}

static void hear_block(struct engine_thread *engine_thread, const struct input_block *block)
{
    for (int member = 0; member < INPUTS_MAX; member++) {
        const struct named_block *named = ring_peek(engine_thread->inbox.named[member]);
        engine_thread->named[member].block = named && named->frame == block->frame ? named : NULL;
    }
    const struct played_block *played = ring_peek(engine_thread->inbox.played);
    engine_thread->played_block = played && played->frame == block->frame ? played : NULL;
    hear(engine_thread, block->samples, block->frames);
    if (engine_thread->played_block)
        ring_skip(engine_thread->inbox.played);
    engine_thread->played_block = NULL;
    for (int member = 0; member < INPUTS_MAX; member++) {
        if (engine_thread->named[member].block)
            ring_skip(engine_thread->inbox.named[member]);
        engine_thread->named[member].block = NULL;
    }
}

static void hear_blocks(struct engine_thread *engine_thread)
{
    const struct input_block *block;
    while (!engine_thread->stopping && (block = ring_peek(engine_thread->inbox.input))) {
        assert(block->frames <= BLOCK_FRAMES);
        hear(engine_thread, NULL,
             block->frame - engine_now(engine_thread->engine) - engine_thread->held_frames);
        if (block->begins_period && settings_integer(engine_settings(engine_thread->engine),
                                                     PARAM_CLOCK_SOURCE) == CLOCK_SOURCE_TRANSPORT)
            engine_handle_command(
                engine_thread->engine,
                &(struct command){.id = COMMAND_TRANSPORT, .transport = block->transport});
        hear_block(engine_thread, block);
        ring_skip(engine_thread->inbox.input);
    }
}

/* MIDI clock goes to the engine. Returns whether the main thread has been given any of the rest. */
static bool pass_on_midi(struct engine_thread *engine_thread)
{
    bool passed = false;
    for (struct midi_message message; ring_pop(engine_thread->inbox.midi, &message);)
        if (message.bytes[0] < MIDI_SYSTEM)
            passed |= ring_push(engine_thread->links.midi, &message);
        else
            engine_handle_command(engine_thread->engine,
                                  &(struct command){.id = COMMAND_MIDI_SYSTEM, .midi = message});
    return passed;
}

static void take_clock_reports(struct engine_thread *engine_thread)
{
    for (struct clock_report report; ring_pop(engine_thread->inbox.clock_reports, &report);)
        engine_handle_command(engine_thread->engine, &(struct command){.id = COMMAND_CLOCK_REPORT,
                                                                       .clock_report = report});
}

static void change_rate(struct engine_thread *engine_thread, int rate_hz)
{
    hear_blocks(engine_thread);
    priority_give_up(&engine_thread->priority);
    struct engine *successor = engine_at_rate(engine_thread->engine, rate_hz);
    engine_thread->inbox.rate_changed_frame = successor ? engine_now(successor) : -1;
    if (successor) {
        engine_free(engine_thread->engine);
        engine_thread->engine = successor;
        engine_thread->rate_hz = rate_hz;
        engine_thread->held_frames = 0;
    }
    sem_post(&engine_thread->inbox.rate_changed);
}

/* Streams that no client takes are left to pile up for a moment, which spares a wake-up. */
static bool has_news(struct engine_thread *engine_thread)
{
    const struct ring *events = engine_thread->links.outputs.events;
    const size_t other_events = ring_pushes(events) - engine_streams_sent(engine_thread->engine);
    const bool can_wait = other_events == engine_thread->other_events &&
                          !engine_demand(engine_thread->engine)->streams_leave;
    engine_thread->other_events = other_events;
    return ring_count(events) > (can_wait ? WAITING_STREAMS_MAX : 0);
}

static void *run(void *context)
{
    struct engine_thread *engine_thread = context;
    cpu_flush_denormals();
    while (!engine_thread->stopping) {
        const int wanted_rate_hz = atomic_exchange(&engine_thread->inbox.wanted_rate_hz, 0);
        if (wanted_rate_hz)
            change_rate(engine_thread, wanted_rate_hz);
        handle_waiting_commands(engine_thread);
        cover_period_and_offsets(engine_thread);
        follow_latency(engine_thread);
        engine_inbox_want_played(&engine_thread->inbox, engine_wants_played(engine_thread->engine));
        take_clock_reports(engine_thread);
        const bool passed_midi = pass_on_midi(engine_thread);
        hear_blocks(engine_thread);
        engine_thread->rounds++;
        if (has_news(engine_thread) || passed_midi)
            eventfd_write(engine_thread->links.wake_main, 1);
        if (!ring_peek(engine_thread->links.commands) || !has_room(engine_thread))
            sem_wait(&engine_thread->inbox.work);
    }
    return NULL;
}

struct engine_thread *engine_thread_new(const struct engine_config *engine_config, int rate_hz,
                                        struct engine_thread_links links)
{
    struct engine_thread *engine_thread = calloc(1, sizeof *engine_thread);
    if (!engine_thread)
        return NULL;
    engine_thread->rate_hz = rate_hz;
    engine_thread->links = links;
    engine_thread->engine = engine_new(engine_config, rate_hz, links.outputs);
    if (engine_inbox_init(&engine_thread->inbox) && engine_thread->engine) {
        engine_thread->started =
            pthread_create(&engine_thread->thread, NULL, run, engine_thread) == 0;
    }
    if (!engine_thread->started) {
        engine_thread_free(engine_thread);
        return NULL;
    }
    pthread_setname_np(engine_thread->thread, "engine");
    return engine_thread;
}

void engine_thread_free(struct engine_thread *engine_thread)
{
    if (!engine_thread)
        return;
    engine_thread->stopping = true;
    engine_inbox_wake(&engine_thread->inbox);
    if (engine_thread->started)
        pthread_join(engine_thread->thread, NULL);
    engine_free(engine_thread->engine);
    engine_inbox_clear(&engine_thread->inbox);
    free(engine_thread);
}

struct engine_inbox *engine_thread_inbox(struct engine_thread *engine_thread)
{
    return &engine_thread->inbox;
}

uint32_t engine_thread_rounds(const struct engine_thread *engine_thread)
{
    return engine_thread->rounds;
}
