/* Where a bird sits. It keeps its perch for as long as that is there and within earshot. */
#pragma once

#include "base/random.h"
#include "engine/voices.h"
#include "messages/archive.h"

/* Saved by number. */
enum perch_kind {
    PERCH_NONE,
    PERCH_GROUND,
    PERCH_TREE,
    PERCH_AIR, /* on the wing, keeping pace with the listener */
};

struct perch {
    enum perch_kind kind;
    double x_m, z_m; /* in the world; in the air, from the camera */
    /* Metres above the ground; a share of the tree's height; or, in the air, metres above the
     * camera. So a bird rises and sinks with the land. */
    float height;
};

struct perch_wish {
    bool overhead;     /* at least 45 degrees above the listener */
    float level;       /* 0 is the ground, and 1 the top of a tree */
    struct range away; /* metres from the listener */
};

/* Says where the bird is, after finding it a new perch if its own no longer meets the wish. */
struct source perch_settle(struct perch *perch, const struct perch_wish *wish,
                           const struct hop *hop, struct random *random);

/* As fields of the open record. */
void perch_save(const struct perch *perch, struct archive *archive);
void perch_load(struct perch *perch, struct record *record);
