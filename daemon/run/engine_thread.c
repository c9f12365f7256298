#include "run/engine_thread.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>

#include "base/cpu.h"
#include "base/numbers.h"

/* Between two hops, so that a flood of commands cannot hold up the music. */
enum { COMMANDS_PER_TURN = 1024 };

struct runner {
    struct engine *engine;
    int rate_hz;
    struct runner_links links;
    struct ring *input, *timed;
    int transport_choice; /* the index of that /clock/source */

    int held_frames; /* of the hop being gathered */
    float hop[2][HOP_FRAMES_MAX];

    pthread_t thread;
    bool started;
    sem_t work, retuned;
    _Atomic int wanted_rate_hz;
    int64_t retuned_frame;
    _Atomic uint32_t rounds;
    _Atomic bool stopping;
};

/* A command waits while its events might not fit. */
static bool has_room(const struct runner *runner)
{
    return ring_room(runner->links.outputs.events) >= EVENT_RING_ITEMS / 2;
}

static void obey_waiting(struct runner *runner)
{
    const double seconds = (double)engine_now(runner->engine) / runner->rate_hz;
    const struct command *command;
    for (int i = 0;
         i < COMMANDS_PER_TURN && has_room(runner) && (command = ring_peek(runner->links.commands));
         i++) {
        engine_obey(runner->engine, command);
        ring_skip(runner->links.commands);
    }
    while (has_room(runner) && (command = ring_peek(runner->timed)) &&
           command->seconds <= seconds) {
        engine_obey(runner->engine, command);
        ring_skip(runner->timed);
    }
}

static void cover_period_and_targets(struct runner *runner)
{
    const struct settings *settings = engine_settings(runner->engine);
    float earliest_ms = 0;
    for (int member = 0; member < TARGETS_MAX; member++)
        if (settings_target_is_on(settings, member))
            earliest_ms =
                MIN(earliest_ms, settings_number(settings, PARAM_TARGET_OFFSET_MS + member));
    struct health *health = runner->links.health;
    health->lead_frames = engine_cover_frames(
        runner->engine, 2 * health->period_frames + engine_hop_frames(runner->engine) +
                            (int)(-earliest_ms / 1000 * (float)runner->rate_hz));
}

/* NULL samples are silence. */
static void hear(struct runner *runner, const float (*samples)[BLOCK_FRAMES], int64_t frames)
{
    const int hop_frames = engine_hop_frames(runner->engine);
    for (int64_t done = 0; done < frames && !runner->stopping;) {
        const int count = (int)MIN(frames - done, hop_frames - runner->held_frames);
        for (int channel = 0; channel < 2; channel++)
            if (samples)
                memcpy(runner->hop[channel] + runner->held_frames, samples[channel] + done,
                       count * sizeof(float));
            else
                memset(runner->hop[channel] + runner->held_frames, 0, count * sizeof(float));
        done += count;
        runner->held_frames += count;
        if (runner->held_frames < hop_frames)
            continue;
        runner->held_frames = 0;
        obey_waiting(runner);
        engine_hop(runner->engine, runner->hop[0], runner->hop[1]);
        runner->rounds++;
    }
}

static void hear_blocks(struct runner *runner)
{
    for (const struct input_block *block; !runner->stopping && (block = ring_peek(runner->input));
         ring_skip(runner->input)) {
        hear(runner, NULL, block->frame - engine_now(runner->engine) - runner->held_frames);
        if (block->begins_period &&
            settings_integer(engine_settings(runner->engine), PARAM_CLOCK_SOURCE) ==
                runner->transport_choice)
            engine_obey(runner->engine,
                        &(struct command){.id = COMMAND_TRANSPORT, .transport = block->transport});
        hear(runner, block->samples, block->frames);
    }
}

static void retune(struct runner *runner, int rate_hz)
{
    hear_blocks(runner);
    struct engine *successor = engine_at_rate(runner->engine, rate_hz);
    runner->retuned_frame = successor ? engine_now(successor) : -1;
    if (successor) {
        engine_free(runner->engine);
        runner->engine = successor;
        runner->rate_hz = rate_hz;
        runner->held_frames = 0;
    }
    sem_post(&runner->retuned);
}

static void *run(void *context)
{
    struct runner *runner = context;
    cpu_flush_denormals();
    while (!runner->stopping) {
        const int wanted_rate_hz = atomic_exchange(&runner->wanted_rate_hz, 0);
        if (wanted_rate_hz)
            retune(runner, wanted_rate_hz);
        obey_waiting(runner);
        cover_period_and_targets(runner);
        hear_blocks(runner);
        runner->rounds++;
        if (ring_room(runner->links.outputs.events) < EVENT_RING_ITEMS)
            eventfd_write(runner->links.wake_main, 1);
        if (!ring_peek(runner->links.commands) || !has_room(runner))
            sem_wait(&runner->work);
    }
    return NULL;
}

static int choice_index(int slot, const char *wanted)
{
    char name[NAME_SIZE];
    int index = 0;
    while (parameter_choice_name(parameter_of_slot(slot), index, name) && strcmp(name, wanted) != 0)
        index++;
    return index;
}

struct runner *runner_new(const struct setup *setup, int rate_hz, struct runner_links links)
{
    struct runner *runner = calloc(1, sizeof *runner);
    if (!runner)
        return NULL;
    runner->rate_hz = rate_hz;
    runner->links = links;
    runner->transport_choice = choice_index(PARAM_CLOCK_SOURCE, "transport");
    runner->engine = engine_new(setup, rate_hz, links.outputs);
    runner->input = ring_new(sizeof(struct input_block), INPUT_RING_ITEMS);
    runner->timed = ring_new(sizeof(struct command), TIMED_RING_ITEMS);
    sem_init(&runner->work, 0, 0);
    sem_init(&runner->retuned, 0, 0);
    if (runner->engine && runner->input && runner->timed) {
        ring_pin(runner->input);
        runner->started = pthread_create(&runner->thread, NULL, run, runner) == 0;
    }
    if (!runner->started) {
        runner_free(runner);
        return NULL;
    }
    pthread_setname_np(runner->thread, "engine");
    return runner;
}

void runner_free(struct runner *runner)
{
    if (!runner)
        return;
    runner->stopping = true;
    runner_wake(runner);
    if (runner->started)
        pthread_join(runner->thread, NULL);
    sem_destroy(&runner->work);
    sem_destroy(&runner->retuned);
    engine_free(runner->engine);
    ring_free(runner->input);
    ring_free(runner->timed);
    free(runner);
}

struct ring *runner_input(struct runner *runner)
{
    return runner->input;
}

struct ring *runner_timed(struct runner *runner)
{
    return runner->timed;
}

void runner_wake(struct runner *runner)
{
    sem_post(&runner->work);
}

uint32_t runner_rounds(const struct runner *runner)
{
    return runner->rounds;
}

int64_t runner_retune(struct runner *runner, int rate_hz)
{
    runner->wanted_rate_hz = rate_hz;
    runner_wake(runner);
    while (sem_wait(&runner->retuned) != 0)
        continue;
    return runner->retuned_frame;
}
