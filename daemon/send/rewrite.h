/* Rewrites messages to suit one receiver: a prefix, one value for each address, renaming, scaling.
 * Main thread.
 */
#pragma once

#include "schema/filter.h"
#include "schema/mapping.h"

struct rewrite {
    char prefix[PREFIX_SIZE];
    bool split, mapped_only;
    struct mapping mapping;
};

bool rewrite_is_plain(const struct rewrite *rewrite);

/* Whether a message of that address can become anything. */
bool rewrite_passes(const struct rewrite *rewrite, const char *address);

/* Hands on what the message becomes: nothing, one message or several. `names` has a word for each
 * argument; if it has not, they are numbered from 0. With NULL the message is never split. */
void rewrite_apply(const struct rewrite *rewrite, const struct message *message, const char *names,
                   message_sink *sink, void *context);
