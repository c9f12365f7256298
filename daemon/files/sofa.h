/* Reads head-related filters from a SOFA file. */
#pragma once

#include "mixer/hrtf.h"
#include "schema/layout.h"

/* Loads what the layout needs: `*head` stays NULL unless it is binaural. Slow. */
bool sofa_load(const struct settings *settings, const struct layout *layout, int rate_hz,
               struct hrtf **hrtf, struct error *error);
void sofa_free(struct hrtf *hrtf);
