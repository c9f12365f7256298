/* Parameters on their way, in a straight line, from one value to another. */
#pragma once

#include "engine/part.h"

/* A slot has at most one glide, so they always fit. */
struct glides {
    int count;
    struct glide {
        int slot;
        float from, to;
        int64_t start_frame, end_frame;
    } list[SLOT_COUNT];
};

/* Replaces any glide of the slot. What cannot pass through values in between (a choice, a switch,
 * text or a seed) is set at once. */
void glides_start(struct glides *glides, const struct hop *hop, int slot, const struct value *value,
                  double seconds, struct outbox *outbox);
void glides_cancel(struct glides *glides, int slot);
void glides_step(struct glides *glides, const struct hop *hop, struct outbox *outbox);

void glides_save(const struct glides *glides, const struct hop *hop, struct archive *archive);
void glides_load(struct glides *glides, const struct hop *hop, const struct archive *archive);
