/* Who uses a piece of listening, which is left undone while nobody does. */
#pragma once

#include "engine/hop.h"

/* In rising order. Work starts afresh whenever its use rises, so that what the world hears owes
 * nothing to the clients that listened before it. */
enum input_use {
    USED_BY_NOBODY,
    USED_BY_CLIENTS,
    USED_BY_WORLD, /* a mod, a binding, or /audio/hits_from */
};

/* These two are slow, and change only with the config or a setting under /audio. */
bool input_is_heard_by_world(const struct hop *hop, int member);
/* `name` is an input's, or "" for the main input. */
bool input_pitch_is_heard_by_world(const struct hop *hop, const char *name);

/* Moves a use on to this hop's. Returns whether it has risen. */
bool input_use_update(enum input_use *use, bool by_world, bool by_clients);
