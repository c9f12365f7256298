/* One part of the engine on its own, with the settings, hop and outbox that it needs. */
#pragma once

#include <stdlib.h>

#include "engine/part.h"

enum { RATE_HZ = 48000, HOP = RATE_HZ / HOPS_PER_SECOND, LEAD = 10 * HOP, PART_RIG_EVENTS = 64 };

struct part_rig {
    const struct part *part;
    void *state;
    struct settings settings; /* both the values and the effective ones */
    struct hop hop;
    struct automation automation;
    struct outbox outbox;
    struct engine_stats engine_stats;
};

/* The rig must be zeroed. The part's `create`, if it has one, is left to the test. */
static inline void part_rig_init(struct part_rig *rig, const struct part *part)
{
    rig->part = part;
    rig->state = calloc(1, part->bytes);
    settings_init(&rig->settings);
    rig->hop = (struct hop){.rate_hz = RATE_HZ,
                            .hop_frames = HOP,
                            .from = LEAD + HOP,
                            .until = LEAD + HOP,
                            .settings = &rig->settings};
    rig->outbox = (struct outbox){.events = ring_new(sizeof(struct event), PART_RIG_EVENTS),
                                  .automation = &rig->automation,
                                  .engine_stats = &rig->engine_stats};
    if (!rig->state || !rig->outbox.events)
        abort();
    automation_init(&rig->automation, &rig->settings, &rig->settings, rig->outbox.events);
}

static inline void part_rig_clear(struct part_rig *rig)
{
    ring_free(rig->outbox.events);
    free(rig->state);
}

static inline void part_rig_refresh(struct part_rig *rig)
{
    rig->part->refresh(rig->state, &rig->hop, &rig->outbox);
}

static inline void part_rig_set(struct part_rig *rig, int slot, float number)
{
    rig->settings.numbers[slot] = number;
    part_rig_refresh(rig);
}

static inline void part_rig_handle_command(struct part_rig *rig, const struct command *command)
{
    rig->part->handle_command(rig->state, &rig->hop, command, &rig->outbox);
}

static inline void part_rig_step(struct part_rig *rig)
{
    rig->hop.now += HOP;
    rig->hop.until += HOP;
    rig->part->step(rig->state, &rig->hop, &rig->outbox);
    rig->hop.from = rig->hop.until;
}
