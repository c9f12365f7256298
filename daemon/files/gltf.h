/* Writes flat-shaded, coloured meshes as glTF 2.0, in one file. Slow. */
#pragma once

#include <stdio.h>

#include "base/error.h"

enum { GLTF_NAME_SIZE = 32 };

/* Binary is .glb. Text is .gltf, with the same bytes inside it in base64. */
enum gltf_form { GLTF_BINARY, GLTF_TEXT };

/* Metres, right-handed, with y up. Seen from the front, the corners run anticlockwise. */
struct gltf_triangle {
    float positions[3][3];
    float colours[3][3]; /* sRGB */
};

struct gltf_mesh {
    char name[GLTF_NAME_SIZE]; /* nothing that JSON would have to escape */
    double translation[3];
    int triangle_count; /* at least 1 */
    const struct gltf_triangle *triangles;
};

struct gltf_scene {
    int mesh_count; /* at least 1 */
    /* Asked twice for each mesh, so that only one is in memory. It must give the same both times,
     * and keep the triangles until it is next asked. */
    bool (*build_mesh)(void *context, int index, struct gltf_mesh *mesh, struct error *error);
    void *context;
};

/* A failure to write is left in the file's error flag. */
bool gltf_write(const struct gltf_scene *scene, enum gltf_form form, FILE *file,
                struct error *error);
