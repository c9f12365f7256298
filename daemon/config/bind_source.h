/* What a binding listens to: a controller's OSC address, one of our events, or a MIDI control. */
#pragma once

#include "base/error.h"
#include "schema/sent.h"

enum source_kind {
    SOURCE_OSC,
    SOURCE_EVENT,
    SOURCE_CC,
    SOURCE_NOTE,
    SOURCE_PROGRAM,
    SOURCE_BEND,
    SOURCE_KIND_COUNT
};

enum { SOURCE_ANY_CHANNEL = 0 };

struct bind_source {
    enum source_kind kind;
    int number, channel;        /* of MIDI; channels count from 1 */
    enum sent_id event;         /* of an event */
    char address[ADDRESS_SIZE]; /* of OSC or an event, folded */
    char first[NAME_SIZE];      /* what the message's first argument has to be, or "" */
};

static inline bool bind_source_is_midi(const struct bind_source *source)
{
    return source->kind != SOURCE_OSC && source->kind != SOURCE_EVENT;
}

/* Reads the text of a `from`. */
bool bind_source_parse(const char *text, struct bind_source *source, struct error *error);

/* Writes a control in a form that reads back the same. It has no `first`. */
void bind_source_format(const struct bind_source *source, char text[ADDRESS_SIZE]);

/* Whether what came is what is wanted, apart from its first argument. */
bool bind_source_matches(const struct bind_source *wanted, const struct bind_source *came);
