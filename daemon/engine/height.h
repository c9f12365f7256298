/* The height scale: the layers' rise after the pulse, what is added, the freeze, the override and
 * the fade, in that order. */
#pragma once

#include "engine/hop.h"
#include "messages/archive.h"

/* The settings that shape the height, as far as they have slewed. */
struct faders {
    float pulse, hold, override, manual, fade;
};

struct height {
    struct faders faders;
    bool frozen;
    float held;   /* what the freeze holds */
    float latest; /* before the override and the fade: what a new freeze would hold */
};

/* With the faders where the settings have them. */
void height_init(struct height *height, const struct settings *settings, float rise);

/* Once a hop. */
void height_move_faders(struct height *height, const struct settings *settings);

/* The height scale for a rise, 0..1. */
float height_of_rise(const struct height *height, const struct hop *hop, float rise);

/* The same for the rise at hop.now, which a freeze goes on to hold. */
float height_update(struct height *height, const struct hop *hop, float rise);

/* As fields of the open record. */
void height_save(const struct height *height, struct archive *archive);
void height_load(struct height *height, const struct settings *settings, struct record *record);
