/* A config together with the pools that it names: what the engine plays. Loading is slow. */
#pragma once

#include "config/options.h"
#include "files/pool_loader.h"
#include "schema/layout.h"

struct show {
    struct config *config;
    struct pools *pools;
    struct setup setup;
};

/* A store whose warnings go to standard error. */
struct clip_store *show_store_new(void);

/* Loads the pools of the show's config, and fills in its setup. */
bool show_load(struct show *show, struct clip_store *store, int rate_hz, struct problem *problem);

/* Reads the config again, as the successor of `former`. What only a restart can change is kept,
 * with a warning. On failure `show` holds nothing. */
bool show_reload(struct show *show, const struct config_source *source, const struct config *former,
                 struct clip_store *store, int rate_hz, struct problem *problem);

/* The output layout, and its head-related filters if it has any. `head` may be NULL. */
bool show_layout(const struct config *config, int rate_hz, struct layout *layout,
                 struct head_filters **head, struct problem *problem);

/* For --check: tries all that a start would read, and keeps none of it. */
bool show_check(const struct options *options, struct config *config, struct problem *problem);
