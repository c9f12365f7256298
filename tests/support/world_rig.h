/* Runs the day, the layers, the palette and the spawns as the engine would, with the test in the
 * place of the ears and the clock. */
#pragma once

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "engine/part.h"

enum { RIG_PARTS = 4, RIG_EVENTS = 32768, RIG_LEAD_HOPS = 10, RIG_METER = 4 };

static const struct part *const rig_parts[RIG_PARTS] = {&day_part, &layers_part, &palette_part,
                                                        &spawns_part};

struct rig {
    struct settings settings; /* both the values and the effective ones */
    struct automation automation;
    bool refreshed;
    struct hop hop; /* a test writes `heard` itself */
    struct outbox outbox;
    struct engine_stats engine_stats;
    void *states[RIG_PARTS];

    int64_t beat_frames; /* 0 for no beats */
    int64_t next_beat_frame, next_beat_number;
    bool withdraw; /* in the next hop, every beat that has yet to play */
};

static inline struct rig *rig_new(uint32_t seed, int rate_hz, int64_t now)
{
    struct rig *rig = calloc(1, sizeof *rig);
    if (!rig)
        abort();
    settings_init(&rig->settings);
    rig->settings.numbers[PARAM_SEED_WORLD] = (float)seed;
    rig->outbox = (struct outbox){.events = ring_new(sizeof(struct event), RIG_EVENTS),
                                  .automation = &rig->automation,
                                  .engine_stats = &rig->engine_stats};
    automation_init(&rig->automation, &rig->settings, &rig->settings, rig->outbox.events);
    struct hop *hop = &rig->hop;
    *hop = (struct hop){.rate_hz = rate_hz,
                        .hop_frames = rate_hz / HOPS_PER_SECOND,
                        .now = now,
                        .settings = &rig->settings};
    hop->from = hop->until = now + (RIG_LEAD_HOPS + 1) * hop->hop_frames;
    for (int i = 0; i < RIG_PARTS; i++) {
        rig->states[i] = calloc(1, rig_parts[i]->bytes);
        if (!rig->outbox.events || !rig->states[i] || !rig_parts[i]->create(rig->states[i], hop))
            abort();
    }
    return rig;
}

static inline void rig_free(struct rig *rig)
{
    for (int i = 0; i < RIG_PARTS; i++)
        free(rig->states[i]);
    ring_free(rig->outbox.events);
    free(rig);
}

static inline void rig_set(struct rig *rig, int slot, float number)
{
    automation_set_number(&rig->automation, rig->hop.now, slot, number);
}

static inline void rig_refresh(struct rig *rig)
{
    for (int slot; automation_take_change(&rig->automation, &slot);)
        rig->refreshed = false;
    for (int i = 0; !rig->refreshed && i < RIG_PARTS; i++)
        if (rig_parts[i]->refresh)
            rig_parts[i]->refresh(rig->states[i], &rig->hop, &rig->outbox);
    rig->refreshed = true;
}

static inline void rig_handle_command(struct rig *rig, enum command_id id, double number)
{
    rig_refresh(rig);
    for (int i = 0; i < RIG_PARTS; i++)
        if (rig_parts[i]->handle_command)
            rig_parts[i]->handle_command(rig->states[i], &rig->hop,
                                         &(struct command){.id = id, .numbers = {number}},
                                         &rig->outbox);
}

/* Beats from the first undecided frame on, starting with a downbeat. */
static inline void rig_start_beats(struct rig *rig, float bpm)
{
    rig->beat_frames = hop_frames(&rig->hop, 60.0 / bpm);
    rig->next_beat_frame = rig->hop.from;
    rig->next_beat_number = 0;
    rig->hop.beats.bpm = bpm;
}

static inline void rig_beats(struct rig *rig)
{
    struct beats *beats = &rig->hop.beats;
    beats->running = rig->beat_frames > 0;
    beats->withdrawn = rig->withdraw;
    beats->withdrawn_from = rig->hop.now;
    beats->count = 0;
    if (rig->withdraw)
        outbox_emit(&rig->outbox, &(struct event){.kind = EVENT_WITHDRAW, .frame = rig->hop.now});
    rig->withdraw = false;
    if (!beats->running || rig->next_beat_frame >= rig->hop.until)
        return;
    const int64_t number = rig->next_beat_number++;
    beats->list[beats->count++] = (struct beat){.frame = rig->next_beat_frame,
                                                .number = number,
                                                .bar = number / RIG_METER,
                                                .in_bar = (int)(number % RIG_METER) + 1,
                                                .meter = RIG_METER,
                                                .beat_frames = (double)rig->beat_frames};
    rig->next_beat_frame += rig->beat_frames;
}

static inline void rig_hop(struct rig *rig)
{
    struct hop *hop = &rig->hop;
    rig_refresh(rig);
    hop->now += hop->hop_frames;
    hop->until = hop->from + hop->hop_frames;
    rig_beats(rig);
    for (int i = 0; i < RIG_PARTS; i++)
        rig_parts[i]->step(rig->states[i], hop, &rig->outbox);
    hop->from = hop->until;
    rig_refresh(rig);
}

static inline void rig_stream(struct rig *rig)
{
    for (int i = 0; i < RIG_PARTS; i++)
        rig_parts[i]->stream(rig->states[i], &rig->hop, rig->hop.now, &rig->outbox);
}

static inline void rig_drop_events(struct rig *rig)
{
    while (ring_peek(rig->outbox.events))
        ring_skip(rig->outbox.events);
}

/* The caller frees the archive. Parameters are not in it. */
static inline struct archive *rig_save(struct rig *rig)
{
    struct archive *archive = archive_new();
    if (!archive)
        abort();
    rig_refresh(rig);
    archive_set_time(archive, rig->hop.now, rig->hop.rate_hz);
    for (int i = 0; i < RIG_PARTS; i++)
        rig_parts[i]->save(rig->states[i], &rig->hop, archive);
    return archive;
}

static inline void rig_load(struct rig *rig, struct archive *archive)
{
    archive_set_time(archive, rig->hop.now, rig->hop.rate_hz);
    rig_refresh(rig);
    for (int i = 0; i < RIG_PARTS; i++)
        rig_parts[i]->load(rig->states[i], &rig->hop, archive, &rig->outbox);
}

/* Gives a random parameter whose address starts so a random value: often an end of its range. */
static inline void rig_set_anything(struct rig *rig, struct random *random, const char *prefix)
{
    const struct parameter *row;
    do
        row = &parameters[random_below(random, parameter_count)];
    while (strncmp(row->address, prefix, strlen(prefix)) != 0 || parameter_is_text(row));
    const float low = row->min, high = parameter_max(row);
    const float share = random_between(random, -0.15f, 1.15f);
    const float near_default = row->initial * random_between(random, 0, 3);
    const bool wild = row->type != TYPE_NUMBER || random_below(random, 3) == 0;
    rig_set(rig, row->slot, wild ? lerp(low, high, share) : near_default);
}
