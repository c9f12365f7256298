/* Values of streams that are wanted inside the engine. Once a hop the engine has the parts stream
 * into the probes, so what is read here owes nothing to /osc/rate or to any client. */
#pragma once

#include "messages/event.h"

struct probe {
    enum sent_id sent;
    const char *name; /* of the member, for a section's stream; otherwise "" */
    int argument;
    bool is_filled; /* in this hop */
    float value;
    struct probe *next; /* on the same row */
};

/* Zeroed, it has none. */
struct probes {
    int count, filled_count;
    struct probe list[MODS_MAX];
    struct probe *first_of_row[SENT_COUNT];
};

/* The name must outlive the probe. */
const struct probe *probes_add(struct probes *probes, enum sent_id sent, const char *name,
                               int argument);

void probes_empty(struct probes *probes);

/* Takes what the probes want of a stream's event. */
void probes_fill(struct probes *probes, const struct event *event);
