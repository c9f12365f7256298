/* What the output channels stand for. */
#pragma once

#include "model/settings.h"

struct layout {
    int channels;
};

/* Head-related filters for binaural output, at one rate. */
struct head_filters;

/* Reads /mix/layout and what goes with it. On failure, `*slot` is the parameter to blame. */
bool layout_init(struct layout *layout, const struct settings *settings, int *slot,
                 struct problem *problem);
