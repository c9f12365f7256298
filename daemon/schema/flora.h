/* The kinds of plant, and the text that lists them with weights. */
#pragma once

#include "base/error.h"

/* Clients are sent these numbers: a new kind goes at the end. */
enum plant_kind {
    PLANT_CONIFER,
    PLANT_BROADLEAF,
    PLANT_BIRCH,
    PLANT_PALM,
    PLANT_SNAG,
    PLANT_CACTUS,
    PLANT_BUSH,
    PLANT_GRASS,
    PLANT_FLOWER,
    PLANT_ROCK,
    PLANT_KIND_COUNT
};

struct plant_row {
    const char *name;
    const char *alias; /* also accepted in a config; may be NULL */
    float height_m;    /* of an average plant */
    bool is_tree;      /* a bird can perch in it */
};

extern const struct plant_row plant_rows[PLANT_KIND_COUNT];

/* Reads text such as "conifer 3, birch". A missing weight is 1, and a missing kind has 0. */
bool flora_parse(const char *text, float weights[PLANT_KIND_COUNT], struct error *error);
