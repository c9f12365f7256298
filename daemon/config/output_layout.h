/* The speakers or headphones that a config asks for. Slow: for start-up and the JACK client's
 * thread. */
#pragma once

#include "config/config.h"
#include "files/sofa.h"
#include "schema/layout.h"

/* The layout, and its head-related filters if it has any; `filters` may be NULL to do without them.
 * An error names the config's line. */
bool output_layout_load(const struct config *config, int rate_hz, struct layout *layout,
                        struct hrtf **filters, struct error *error);
