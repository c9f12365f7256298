/* Rewrites messages to suit one receiver: a prefix, one value for each address, renaming, scaling.
 */
#pragma once

#include "schema/filter.h"
#include "schema/mapping.h"

struct shaper {
    char prefix[PREFIX_SIZE];
    bool split, mapped_only;
    struct mapping mapping;
};

bool shaper_is_plain(const struct shaper *shaper);

/* Whether a message of that address can become anything. */
bool shaper_passes(const struct shaper *shaper, const char *address);

/* Hands on what the message becomes: nothing, one message or several. `names` has a word for each
 * argument; if it has not, they are numbered from 0. With NULL the message is never split. */
void shaper_apply(const struct shaper *shaper, const struct message *message, const char *names,
                  message_sink *sink, void *context);
