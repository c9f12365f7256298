#include "control/loaded_config.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "config/binding.h"
#include "config/config_check.h"
#include "config/script.h"
#include "files/sofa.h"
#include "schema/buses.h"
#include "schema/speaker_setup.h"

static void warn(void *context, const char *text)
{
    (void)context;
    log_print(LOG_LEVEL_WARNING, "%s", text);
}

struct clip_store *loaded_config_store_new(void)
{
    return clip_store_new(warn, NULL);
}

/* Only a warning: the prefix may be one of a later release's, in a config that both share. */
static void warn_of_idle_filters(const struct config *config)
{
    for (int member = 0; member < TARGETS_MAX; member++) {
        struct filter filter = {0};
        struct error error;
        filter_add(&filter, settings_text(&config->settings, PARAM_TARGET_FILTER + member), &error);
        for (int i = 0; i < filter.count; i++) {
            if (filter_knows_prefix(filter.prefixes[i], &error))
                continue;
            config_blame(config, PARAM_TARGET_FILTER + member, &error);
            log_print(LOG_LEVEL_WARNING, "%s", error.text);
        }
    }
}

static bool check_speaker_setup(const struct settings *settings, int *slot, struct error *error)
{
    struct layout layout;
    struct speaker_setup setup;
    return layout_init(&layout, settings, slot, error) &&
           speaker_setup_init(&setup, settings, &layout, slot, error);
}

bool loaded_config_load(struct loaded_config *loaded_config, struct clip_store *store, int rate_hz,
                        struct error *error)
{
    int slot = -1;
    if (!binding_check_sections(&loaded_config->config->settings, &slot, error) ||
        !check_speaker_setup(&loaded_config->config->settings, &slot, error))
        return config_blame(loaded_config->config, slot, error);
    slot = -1;
    warn_of_idle_filters(loaded_config->config);
    loaded_config->pools =
        pools_load(store, &loaded_config->config->settings, rate_hz, &slot, error);
    loaded_config->engine_config = (struct engine_config){
        &loaded_config->config->settings, loaded_config->config->scenes, loaded_config->pools};
    return loaded_config->pools || (slot >= 0 && config_blame(loaded_config->config, slot, error));
}

static bool keep_start_values(struct config *config, const struct config *former,
                              struct error *error)
{
    if (!config->lines[PARAM_SEED_WORLD])
        config_keep(config, &former->settings, PARAM_SEED_WORLD);
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        if (parameter_of_slot(slot)->when != WHEN_START ||
            settings_agree(&config->settings, &former->settings, slot))
            continue;
        error_set(error, "%s has changed, which takes a restart", parameter_of_slot(slot)->address);
        config_blame(config, slot, error);
        log_print(LOG_LEVEL_WARNING, "%s", error->text);
        if (!config_keep(config, &former->settings, slot))
            return error_set(error, "out of memory");
    }
    return true;
}

void loaded_config_mark_changes(struct loaded_config *loaded_config, const struct settings *former)
{
    struct engine_config *engine_config = &loaded_config->engine_config;
    const struct settings *fresh = engine_config->settings;
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        const struct parameter *parameter = parameter_of_slot(slot);
        const int member = slot - parameter->slot;
        const bool is_new = strcmp(fresh->names[parameter->scope][member],
                                   former->names[parameter->scope][member]) != 0;
        engine_config->changed[slot] =
            settings_has_slot(fresh, slot) && (is_new || !settings_agree(fresh, former, slot));
    }
}

bool loaded_config_reload(struct loaded_config *loaded_config, const struct config_source *source,
                          const struct config *former, struct clip_store *store, int rate_hz,
                          struct error *error)
{
    enum config_fault fault;
    loaded_config->config = config_load(source, &former->settings, &fault, error);
    if (loaded_config->config &&
        buses_check_unchanged(&loaded_config->config->settings, &former->settings, error) &&
        keep_start_values(loaded_config->config, former, error) &&
        loaded_config_load(loaded_config, store, rate_hz, error)) {
        loaded_config_mark_changes(loaded_config, &former->settings);
        return true;
    }
    config_free(loaded_config->config);
    loaded_config->config = NULL;
    return false;
}

bool loaded_config_check(const struct options *options, struct config *config, struct error *error)
{
    struct loaded_config loaded_config = {config};
    struct layout layout;
    struct hrtf *head = NULL;
    struct script script = {0};
    struct learned_list learned;
    if (!learned_file_load(options->state_folder, &learned, error))
        log_print(LOG_LEVEL_WARNING, "%s", error->text);
    struct clip_store *store = loaded_config_store_new();
    const bool good = (store || error_set(error, "out of memory")) &&
                      output_layout_load(config, options->rate_hz, &layout, &head, error) &&
                      loaded_config_load(&loaded_config, store, options->rate_hz, error) &&
                      (!options->script ||
                       script_load(&script, options->script, &config->settings, &learned, error));
    script_clear(&script);
    sofa_free(head);
    pools_free(store, loaded_config.pools);
    clip_store_free(store);
    return good;
}
