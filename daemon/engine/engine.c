#include "engine/engine.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "engine/clean_input.h"
#include "engine/part.h"
#include "engine/scene_values.h"
#include "engine/voices.h"
#include "messages/saved_parameters.h"
#include "schema/address.h"
#include "schema/look.h"
#include "schema/validator.h"

/* The order of one hop. The mods are first, so that the rest refresh and load with their offsets.
 */
static const struct part *const parts[] = {
    &mods_part,         &inputs_part, &hearing_part, &pitches_part, &loudness_part, &clock_part,
    &beat_streams_part, &day_part,    &layers_part,  &camera_part,  &weather_part,  &palette_part,
    &spawns_part,       &clips_part,  &birds_part,   &looks_part,   &master_part,   &scenes_part,
};

enum { PART_COUNT = COUNT_OF(parts) };

/* A set of parts has a bit for each. */
_Static_assert(PART_COUNT < 32, "a set of parts is a uint32_t");
static const uint32_t ALL_PARTS = (UINT32_C(1) << PART_COUNT) - 1;

_Static_assert((int)SLOT_COUNT <= EVENT_BURST_MAX, "loading a state may echo every slot");

struct engine {
    struct hop hop;
    struct outbox outbox;

    void *states[PART_COUNT];
    int lead_frames;
    double next_stream_frame;
    struct command wall_clock; /* the last reading, for a successor; zeroed before the first */
    float input[2][HOP_FRAMES_MAX];
    struct demand clients_demand;
    uint32_t probed_parts;              /* those that filled a probe in the last hop */
    uint32_t stale_parts;               /* those that are yet to be refreshed */
    uint32_t parts_of_slot[SLOT_COUNT]; /* those that a change of the slot makes stale */
    struct automation automation;
    struct settings values, effective;
};

void engine_free(struct engine *engine)
{
    if (!engine)
        return;
    for (int i = 0; i < PART_COUNT; i++) {
        if (engine->states[i] && parts[i]->destroy)
            parts[i]->destroy(engine->states[i]);
        free(engine->states[i]);
    }
    voices_free(engine->outbox.voices);
    free(engine);
}

static void find_parts_of_slots(struct engine *engine)
{
    for (const struct parameter *row = parameters; row < parameters + parameter_count; row++) {
        uint32_t readers = 0;
        for (int i = 0; i < PART_COUNT; i++)
            if (part_refreshes_on(parts[i], row))
                readers |= UINT32_C(1) << i;
        for (int member = 0; member < scope_capacity(row->scope); member++)
            engine->parts_of_slot[row->slot + member] = readers;
    }
}

static struct engine *create(const struct engine_config *engine_config, int rate_hz, int64_t now,
                             struct engine_outputs outputs)
{
    assert(rate_hz >= HOPS_PER_SECOND && rate_hz / HOPS_PER_SECOND <= HOP_FRAMES_MAX);
    struct engine *engine = calloc(1, sizeof *engine);
    if (!engine)
        return NULL;
    engine->values = *engine_config->settings;
    automation_init(&engine->automation, &engine->values, &engine->effective, outputs.events);
    find_parts_of_slots(engine);
    engine->stale_parts = ALL_PARTS;
    engine->outbox = (struct outbox){.events = outputs.events,
                                     .cues = outputs.cues,
                                     .voices = voices_new(),
                                     .automation = &engine->automation,
                                     .engine_stats = outputs.engine_stats,
                                     .demand = &engine->clients_demand};
    struct hop *hop = &engine->hop;
    *hop = (struct hop){.rate_hz = rate_hz,
                        .hop_frames = rate_hz / HOPS_PER_SECOND,
                        .now = now,
                        .input = {engine->input[0], engine->input[1]},
                        .settings = &engine->effective,
                        .configured = engine_config->settings,
                        .scenes = engine_config->scenes,
                        .pools = engine_config->pools};
    hop->from = hop->until = now + engine_cover_frames(engine, 0) + hop->hop_frames;
    engine->next_stream_frame = (double)(now + hop->hop_frames);

    if (now == 0 && scene_first(hop->settings) != NO_SCENE)
        scene_values_glide(&engine->automation, hop, scene_first(hop->settings), NO_SCENE, 0);

    bool made = engine->outbox.voices != NULL;
    for (int i = 0; made && i < PART_COUNT; i++) {
        engine->states[i] = calloc(1, MAX(parts[i]->bytes, 1));
        made = engine->states[i] && (!parts[i]->create || parts[i]->create(engine->states[i], hop));
    }
    if (!made) {
        engine_free(engine);
        return NULL;
    }
    return engine;
}

struct engine *engine_new(const struct engine_config *engine_config, int rate_hz,
                          struct engine_outputs outputs)
{
    return create(engine_config, rate_hz, 0, outputs);
}

int engine_hop_frames(const struct engine *engine)
{
    return engine->hop.hop_frames;
}

int64_t engine_now(const struct engine *engine)
{
    return engine->hop.now;
}

const struct settings *engine_settings(const struct engine *engine)
{
    return &engine->values;
}

const struct demand *engine_demand(const struct engine *engine)
{
    return &engine->clients_demand;
}

size_t engine_streams_sent(const struct engine *engine)
{
    return engine->outbox.streams_sent;
}

int engine_cover_frames(struct engine *engine, int frames)
{
    const double least_s = settings_number(&engine->effective, PARAM_ENGINE_LEAD_MS) / 1000.0;
    engine->lead_frames = MAX(frames, (int)hop_frames(&engine->hop, least_s));
    return engine->lead_frames;
}

void engine_set_latency(struct engine *engine, const struct latency *latency)
{
    const struct latency *former = &engine->hop.latency;
    if (latency->playback_frames == former->playback_frames &&
        latency->capture_frames == former->capture_frames &&
        latency->music_is_outside == former->music_is_outside)
        return;
    engine->hop.latency = *latency;
    for (int i = 0; i < PART_COUNT; i++)
        if (parts[i] == &clock_part)
            engine->stale_parts |= UINT32_C(1) << i;
}

/* Waits until a part needs it, so that a flood of sets costs one refresh a hop. */
static void refresh(struct engine *engine)
{
    engine->hop.land_is_unchanged = engine->stale_parts != ALL_PARTS;
    for (int slot; automation_take_change(&engine->automation, &slot);) {
        engine->stale_parts |= engine->parts_of_slot[slot];
        if (engine->automation.rows[slot]->rebuilds_mesh)
            engine->hop.land_is_unchanged = false;
    }
    const uint32_t stale_parts = engine->stale_parts;
    engine->stale_parts = 0;
    for (int i = 0; i < PART_COUNT; i++)
        if (stale_parts & (UINT32_C(1) << i) && parts[i]->refresh)
            parts[i]->refresh(engine->states[i], &engine->hop, &engine->outbox);
}

static void capture(struct engine *engine, struct archive *archive)
{
    refresh(engine);
    archive_set_time(archive, engine->hop.now, engine->hop.rate_hz);
    saved_parameters_write(&engine->values, archive);
    for (int i = 0; i < PART_COUNT; i++)
        if (parts[i]->save)
            parts[i]->save(engine->states[i], &engine->hop, archive);
    glides_save(&engine->automation.glides, &engine->values, archive);
}

static void restore_slot(struct engine *engine, int slot, const struct value *value, bool keeps_rig)
{
    if (slot == PARAM_PALETTE_BLACKOUT) /* Only the operator begins or ends one. */
        return;
    if (!keeps_rig || !parameter_is_rig(parameter_of_slot(slot)))
        automation_set(&engine->automation, engine->hop.now, slot, value);
}

static void restore_parameters(struct engine *engine, const struct archive *archive, bool keeps_rig)
{
    bool named[SLOT_COUNT] = {false};
    for (struct record record = {archive}; record_next(&record, SAVED_PARAMETER_KEY);) {
        struct value value;
        struct error ignored; /* the file's reader has refused every faulty record */
        const char *address;
        const bool good = saved_parameter_read(&record, &address, &value, &ignored);
        const int slot = good ? address_slot(&engine->values, address) : -1;
        if (slot >= 0) {
            restore_slot(engine, slot, &value, keeps_rig);
            named[slot] = true;
        }
    }
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        struct value value;
        if (saved_parameter_idle(&engine->values, named, slot, &value))
            restore_slot(engine, slot, &value, keeps_rig);
        if (!keeps_rig || !parameter_is_rig(parameter_of_slot(slot)))
            glides_remove(&engine->automation.glides, slot);
    }
}

static void restore(struct engine *engine, struct archive *archive, bool keeps_rig)
{
    archive_set_time(archive, engine->hop.now, engine->hop.rate_hz);
    restore_parameters(engine, archive, keeps_rig);
    refresh(engine);
    for (int i = 0; i < PART_COUNT; i++)
        if (parts[i]->load && !(keeps_rig && parts[i] == &clock_part))
            parts[i]->load(engine->states[i], &engine->hop, archive, &engine->outbox);
    glides_load(&engine->automation.glides, &engine->values, archive, keeps_rig);
}

struct engine *engine_at_rate(struct engine *engine, int rate_hz)
{
    struct archive *archive = archive_new();
    if (!archive)
        return NULL;
    capture(engine, archive);
    /* What the old engine has cued is counted in the old frames. */
    while (ring_peek(engine->outbox.cues))
        ring_skip(engine->outbox.cues);
    const struct engine_outputs outputs = {.events = engine->outbox.events,
                                           .cues = engine->outbox.cues,
                                           .engine_stats = engine->outbox.engine_stats};
    const int64_t now = llround((double)engine->hop.now * rate_hz / engine->hop.rate_hz);
    const struct engine_config engine_config = {
        .settings = &engine->values, .scenes = engine->hop.scenes, .pools = engine->hop.pools};
    struct engine *successor = create(&engine_config, rate_hz, now, outputs);
    if (successor) {
        successor->hop.configured = engine->hop.configured;
        successor->clients_demand = engine->clients_demand;
        outbox_emit(&successor->outbox,
                    &(struct event){.kind = EVENT_RATE, .frame = now, .slot = rate_hz});
        if (engine->wall_clock.id == COMMAND_WALL_CLOCK)
            engine_handle_command(successor, &engine->wall_clock);
        restore(successor, archive, false);
    }
    archive_free(archive);
    return successor;
}

static void hand_back(struct engine *engine, const struct command *command, int64_t frame)
{
    outbox_emit(&engine->outbox, &(struct event){.kind = EVENT_PAYLOAD,
                                                 .frame = frame,
                                                 .command = command->id,
                                                 .payload = command->payload});
}

/* The server hears of the new members first, so that it can name their values. It gets the former
 * engine config back last, as the parts may look at it while they refresh. */
static void adopt(struct engine *engine, const struct command *command)
{
    const struct engine_config *engine_config = command->payload;
    const int64_t now = engine->hop.now;
    refresh(engine);
    outbox_emit(&engine->outbox, &(struct event){.kind = EVENT_MEMBERS, .frame = now});
    automation_adopt(&engine->automation, engine_config->settings);
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (engine_config->changed[slot] && parameter_of_slot(slot)->when == WHEN_LIVE) {
            const struct value value = settings_value(engine_config->settings, slot);
            automation_set(&engine->automation, now, slot, &value);
        }
    engine->hop.configured = engine_config->settings;
    engine->hop.scenes = engine_config->scenes;
    engine->hop.pools = engine_config->pools;
    engine->stale_parts = ALL_PARTS;
    refresh(engine);
    hand_back(engine, command, voices_last_frame(engine->outbox.voices));
}

/* Setting the value that a parameter has is no write, and leaves its glide running: many
 * controllers send each echo straight back. Only the hour has run on from its value. */
static void set(struct engine *engine, const struct command *command)
{
    const int slot = command->slot;
    const bool has_run_on = slot == PARAM_DAY_HOUR && !glides_has(&engine->automation.glides, slot);
    if (has_run_on || parameter_is_text(parameter_of_slot(slot)) ||
        command->value.number != automation_value(&engine->automation, slot))
        automation_set(&engine->automation, engine->hop.now, slot, &command->value);
}

static void glide(struct engine *engine, const struct command *command)
{
    const struct argument goal = {.number = command->numbers[1]};
    const double seconds = command->numbers[2];
    struct value value;
    struct error ignored; /* a finite number always suits a numeric parameter */
    validate_value(parameter_of_slot(command->slot), &goal, &value, &ignored);
    if (command->slot == PARAM_DAY_HOUR) /* It starts from the running hour. */
        refresh(engine);
    automation_glide(&engine->automation, &engine->hop, command->slot, &value, seconds);
}

void engine_handle_command(struct engine *engine, const struct command *command)
{
    const int64_t now = engine->hop.now;
    if (command->id == COMMAND_WALL_CLOCK)
        engine->wall_clock = *command;
    switch (command->id) {
    case COMMAND_SET:
        set(engine, command);
        break;
    case COMMAND_GLIDE:
        glide(engine, command);
        break;
    case COMMAND_GET: /* It comes this way to stay behind the sets that were sent before it. */
        outbox_emit(&engine->outbox, &(struct event){.kind = EVENT_VALUE,
                                                     .frame = now,
                                                     .peer = command->peer,
                                                     .slot = command->slot});
        break;
    case COMMAND_DEMAND:
        engine->clients_demand = command->demand;
        break;
    case COMMAND_ADOPT:
        adopt(engine, command);
        break;
    case COMMAND_CAPTURE:
        capture(engine, command->payload);
        hand_back(engine, command, now);
        break;
    case COMMAND_RESTORE:
    case COMMAND_RESTORE_WORLD:
        restore(engine, command->payload, command->id == COMMAND_RESTORE_WORLD);
        hand_back(engine, command, now);
        break;
    default:
        refresh(engine);
        for (int i = 0; i < PART_COUNT; i++)
            if (parts[i]->handle_command)
                parts[i]->handle_command(engine->states[i], &engine->hop, command, &engine->outbox);
    }
}

static void send_streams(struct engine *engine)
{
    const struct hop *hop = &engine->hop;
    const double interval =
        hop->rate_hz / (double)settings_number(&engine->effective, PARAM_OSC_RATE);
    engine->next_stream_frame = MIN(engine->next_stream_frame, (double)hop->now + interval);
    for (int64_t frame;
         (frame = (int64_t)engine->next_stream_frame) < hop->now + hop->hop_frames;) {
        for (int i = 0; i < PART_COUNT; i++)
            if (parts[i]->stream)
                parts[i]->stream(engine->states[i], hop, frame, &engine->outbox);
        engine->next_stream_frame += interval;
    }
}

static void gather_demand(struct engine *engine)
{
    struct hop *hop = &engine->hop;
    hop->demand = engine->clients_demand;
    for (int i = 0; i < hop->probes->count; i++)
        hop->demand.taken[hop->probes->list[i].sent] = true;
}

/* Returns those of the parts that filled a probe. */
static uint32_t probe_parts(struct engine *engine, uint32_t asked_parts)
{
    struct probes *probes = engine->hop.probes;
    struct outbox outbox = {.probes = probes};
    uint32_t probed_parts = 0;
    for (int i = 0; i < PART_COUNT && probes->filled_count < probes->count; i++) {
        const int filled_count = probes->filled_count;
        if (asked_parts & (UINT32_C(1) << i) && parts[i]->stream)
            parts[i]->stream(engine->states[i], &engine->hop, engine->hop.now, &outbox);
        if (probes->filled_count > filled_count)
            probed_parts |= UINT32_C(1) << i;
    }
    return probed_parts;
}

/* The parts that filled the probes last time are asked first, and are nearly always enough. */
static void modulate(struct engine *engine)
{
    const uint32_t likely_parts = engine->probed_parts;
    probes_empty(engine->hop.probes);
    engine->probed_parts = probe_parts(engine, likely_parts);
    engine->probed_parts |= probe_parts(engine, ~likely_parts);
    for (int i = 0; i < PART_COUNT; i++)
        if (parts[i]->modulate)
            parts[i]->modulate(engine->states[i], &engine->hop, &engine->outbox);
}

void engine_feed_input(struct engine *engine, int member, const float *left, const float *right)
{
    assert(member >= 0 && member < INPUTS_MAX);
    engine->hop.raw_inputs[member][0] = left;
    engine->hop.raw_inputs[member][1] = right;
}

bool engine_wants_played(const struct engine *engine)
{
    return settings_integer(&engine->values, PARAM_AUDIO_SOURCE) == AUDIO_SOURCE_ROOM;
}

void engine_feed_played(struct engine *engine, const struct feeds *played)
{
    engine->hop.played = played;
}

void engine_hop(struct engine *engine, const float *left, const float *right)
{
    struct hop *hop = &engine->hop;
    refresh(engine);
    gather_demand(engine);
    clean_input(engine->input[0], left, hop->hop_frames);
    clean_input(engine->input[1], right, hop->hop_frames);
    hop->now += hop->hop_frames;
    hop->until = MAX(hop->from, hop->now + engine->lead_frames + hop->hop_frames);
    for (int i = 0; i < PART_COUNT; i++)
        if (parts[i]->step)
            parts[i]->step(engine->states[i], hop, &engine->outbox);
    memset(hop->raw_inputs, 0, sizeof hop->raw_inputs);
    hop->played = NULL;
    /* On the boundary between two hops, so that the streams from here on and the parts of the next
     * hop work with the same values. */
    automation_step(&engine->automation, hop);
    modulate(engine);
    voices_step(&engine->outbox, hop);
    atomic_store_explicit(&engine->outbox.engine_stats->input_db, hop->input_db,
                          memory_order_relaxed);
    hop->from = hop->until;
    refresh(engine);
    send_streams(engine);
}
