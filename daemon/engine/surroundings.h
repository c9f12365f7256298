/* What lies round the listener, for the parts that place sounds. Places are metres from the camera
 * along the world's axes, at the present height scale. All are pure and cheap. */
#pragma once

#include "engine/hop.h"
#include "terrain/biome.h"

struct tree {
    float foot[3];
    float height_m;
};

/* The y of the ground, or of the sea, at x and z. */
float surroundings_ground_m(const struct hop *hop, float x_m, float z_m);

/* The tree nearest to x and z, among those that chunks list; false if none is within reach,
 * or within 16 plants' spacings. Its foot is on the height field, not on the triangles. */
bool surroundings_tree(const struct hop *hop, float x_m, float z_m, float reach_m,
                       struct tree *tree);

/* The biome under the camera. */
const struct biome *surroundings_biome(const struct hop *hop);

/* The nearest stretch of the island's coast; false in a world with no sea. */
bool surroundings_coast(const struct hop *hop, float place[3]);
