/* The camera part on its own, with the settings, hop and outbox that it needs. */
#pragma once

#include <stdlib.h>

#include "engine/part.h"
#include "terrain/land.h"

struct camera_rig {
    struct settings settings;
    struct hop hop;
    struct automation automation;
    struct outbox outbox;
    struct event position, profile; /* from the last camera_rig_stream */
    void *camera;
};

static inline struct camera_rig *camera_rig_new(int seed, enum TERRAIN_SHAPE shape)
{
    struct camera_rig *rig = calloc(1, sizeof *rig);
    if (!rig)
        abort();
    settings_init(&rig->settings);
    rig->settings.numbers[PARAM_SEED_WORLD] = (float)seed;
    rig->settings.numbers[PARAM_TERRAIN_SHAPE] = (float)shape;
    rig->hop = (struct hop){.rate_hz = 48000,
                            .hop_frames = 48000 / HOPS_PER_SECOND,
                            .settings = &rig->settings,
                            .relief.height = 1};
    rig->outbox = (struct outbox){.events = ring_new(sizeof(struct event), 4),
                                  .automation = &rig->automation};
    automation_init(&rig->automation, &rig->settings, &rig->settings, rig->outbox.events);
    rig->camera = calloc(1, camera_part.bytes);
    if (!rig->outbox.events || !rig->camera || !camera_part.create(rig->camera, &rig->hop))
        abort();
    return rig;
}

static inline void camera_rig_free(struct camera_rig *rig)
{
    ring_free(rig->outbox.events);
    free(rig->camera);
    free(rig);
}

static inline void camera_rig_set(struct camera_rig *rig, int slot, float number)
{
    rig->settings.numbers[slot] = number;
    camera_part.refresh(rig->camera, &rig->hop, &rig->outbox);
}

static inline void camera_rig_step(struct camera_rig *rig, int hops)
{
    for (int hop_index = 0; hop_index < hops; hop_index++)
        camera_part.step(rig->camera, &rig->hop, &rig->outbox);
}

static inline void camera_rig_stream(struct camera_rig *rig)
{
    camera_part.stream(rig->camera, &rig->hop, 0, &rig->outbox);
    ring_pop(rig->outbox.events, &rig->position);
    ring_skip(rig->outbox.events); /* the view */
    ring_pop(rig->outbox.events, &rig->profile);
}
