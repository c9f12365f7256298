/* All that a config gives the engine. What it points to does not change, and outlives its use. */
#pragma once

#include "messages/pool.h"
#include "schema/settings.h"

struct scene {
    bool is_saved; /* it comes from the state folder, and holds a whole look */
    int count;
    struct scene_value {
        int slot;       /* of a live parameter */
        int file, line; /* in the config */
        struct value value;
    } * values;
};

struct engine_config {
    const struct settings *settings;
    const struct scene *scenes; /* by member index */
    const struct pools *pools;
    /* What differs from the config before. A reload leaves the other parameters as clients have
     * set them. */
    bool changed[SLOT_COUNT];
};
