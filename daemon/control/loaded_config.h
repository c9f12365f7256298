/* A config together with the pools that it names: what the engine plays. Loading is slow, so it is
 * for start-up and the reloader's worker. */
#pragma once

#include "config/options.h"
#include "config/output_layout.h"
#include "files/pool_loader.h"
#include "mixer/hrtf.h"

struct loaded_config {
    struct config *config;
    struct pools *pools;
    struct engine_config engine_config;
};

/* A store whose warnings go to standard error. */
struct clip_store *loaded_config_store_new(void);

/* Loads the pools that the config names, and fills in its engine config. */
bool loaded_config_load(struct loaded_config *loaded_config, struct clip_store *store, int rate_hz,
                        struct error *error);

/* Reads the config again, as the successor of `former`. What only a restart can change is kept,
 * with a warning. On failure `loaded_config` holds nothing. */
bool loaded_config_reload(struct loaded_config *loaded_config, const struct config_source *source,
                          const struct config *former, struct clip_store *store, int rate_hz,
                          struct error *error);

/* Tells the engine which slots differ from those of the config before. */
void loaded_config_mark_changes(struct loaded_config *loaded_config, const struct settings *former);

/* For --check: tries all that a start would read, and keeps none of it. */
bool loaded_config_check(const struct options *options, struct config *config, struct error *error);
