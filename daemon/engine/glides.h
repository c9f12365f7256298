/* The list of parameters on their way, in a straight line, from one value to another. */
#pragma once

#include "engine/hop.h"
#include "messages/archive.h"

struct glide {
    int slot;
    float from, to; /* an hour's `from` lies outside the day if its way leads through midnight */
    int64_t start_frame, end_frame;
};

/* Zeroed, it is empty. A slot has at most one glide, so they always fit. */
struct glides {
    int count;
    struct glide list[SLOT_COUNT];
    int index_of_slot[SLOT_COUNT]; /* stale for a slot that has no glide */
};

/* Whether the slot's parameter is live and has values in between its values. */
bool glides_can_move(int slot);

bool glides_has(const struct glides *glides, int slot);

/* Replaces any glide of the same slot. */
void glides_add(struct glides *glides, const struct glide *glide);

/* The last of the list takes its index. A slot with no glide is left alone. */
void glides_remove(struct glides *glides, int slot);

/* For a frame after the glide's start and before its end. */
float glide_at(const struct glide *glide, int64_t frame);

void glides_save(const struct glides *glides, const struct settings *values,
                 struct archive *archive);
/* Adds to the list. With `keeps_rig`, the saved glides of the rig are left out. */
void glides_load(struct glides *glides, const struct settings *values,
                 const struct archive *archive, bool keeps_rig);
