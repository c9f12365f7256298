/* One part of the engine. The engine calls each hook of every part, in the order declared below;
 * a hook may be NULL. Only `create` and `destroy` may allocate, and none reads a clock or a file.
 *
 * A choice must depend only on the hop and on what `save` writes, never on the absolute frame:
 * a loaded state goes on, at any frame, exactly as the saved run did. */
#pragma once

#include "engine/hop.h"
#include "engine/outbox.h"
#include "messages/archive.h"
#include "schema/filter.h"

enum { REFRESH_PREFIXES_MAX = 8 };

struct part {
    /* The part's state, zeroed. `create` then returns false if memory is short; `destroy` is
     * called even so. */
    size_t bytes;
    bool (*create)(void *self, struct hop *hop);
    void (*destroy)(void *self);

    /* The engine is new, a config has been reloaded, or the effective value of a parameter under
     * one of the address prefixes in `refresh_on` has changed. That list names all that `refresh`
     * reads. It comes before any other hook sees the change, and may come on every hop. The former
     * pools are still valid during the call; their clips stay so while a voice lasts. */
    const char *refresh_on[REFRESH_PREFIXES_MAX];
    void (*refresh)(void *self, struct hop *hop, struct outbox *outbox);

    /* Between hops. Every part sees every command, so it ignores those of others. Commands can
     * flood in: leave heavy work to `step`, and bound it there. */
    void (*handle_command)(void *self, struct hop *hop, const struct command *command,
                           struct outbox *outbox);

    void (*step)(void *self, struct hop *hop, struct outbox *outbox);

    /* On the boundary to the next hop, after every step: sets offsets. The probes are filled. */
    void (*modulate)(void *self, const struct hop *hop, struct outbox *outbox);

    /* Sends the part's streams for a frame in [now, now + hop). It is also called to fill the
     * probes, so it changes nothing that a later call or a choice would show. */
    void (*stream)(void *self, const struct hop *hop, int64_t frame, struct outbox *outbox);

    /* Between hops. Before `load`, the saved parameters are set and `refresh` has run. */
    void (*save)(const void *self, const struct hop *hop, struct archive *archive);
    void (*load)(void *self, struct hop *hop, const struct archive *archive, struct outbox *outbox);
};

static inline bool part_refreshes_on(const struct part *part, const struct parameter *parameter)
{
    for (int i = 0; i < REFRESH_PREFIXES_MAX && part->refresh_on[i]; i++)
        if (address_is_under(parameter->address, part->refresh_on[i]))
            return true;
    return false;
}

extern const struct part mods_part;    /* writes hop.probes */
extern const struct part inputs_part;  /* writes hop.named_hits */
extern const struct part hearing_part; /* writes hop.heard */
extern const struct part clock_part;   /* writes hop.beats */
extern const struct part day_part;     /* writes hop.hour, calendar and sun */
extern const struct part layers_part;  /* writes hop.relief */
extern const struct part camera_part;  /* writes hop.camera */
extern const struct part weather_part; /* writes hop.biome and weather */
extern const struct part palette_part; /* writes the hop's colours */
extern const struct part spawns_part;  /* writes hop.births */
extern const struct part loudness_part;
extern const struct part pitches_part;
extern const struct part beat_streams_part;
extern const struct part clips_part;
extern const struct part birds_part;
extern const struct part looks_part;
extern const struct part master_part;
extern const struct part scenes_part;
