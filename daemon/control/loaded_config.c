#include "control/loaded_config.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "config/script.h"
#include "files/sofa.h"

static void warn(void *context, const char *text)
{
    (void)context;
    notice(NOTICE_WARNING, "%s", text);
}

struct clip_store *show_store_new(void)
{
    return clip_store_new(warn, NULL);
}

/* Only a warning: the prefix may be one of a later release's, in a config that both share. */
static void warn_of_idle_filters(const struct config *config)
{
    for (int member = 0; member < TARGETS_MAX; member++) {
        struct filter filter = {0};
        struct problem problem;
        filter_add(&filter, settings_text(&config->settings, PARAM_TARGET_FILTER + member),
                   &problem);
        for (int i = 0; i < filter.count; i++) {
            if (filter_knows_prefix(filter.prefixes[i], &problem))
                continue;
            config_blame(config, PARAM_TARGET_FILTER + member, &problem);
            notice(NOTICE_WARNING, "%s", problem.text);
        }
    }
}

bool show_load(struct show *show, struct clip_store *store, int rate_hz, struct problem *problem)
{
    int slot = -1;
    warn_of_idle_filters(show->config);
    show->pools = pools_load(store, &show->config->settings, rate_hz, &slot, problem);
    show->setup = (struct setup){&show->config->settings, show->config->scenes, show->pools};
    return show->pools || (slot >= 0 && config_blame(show->config, slot, problem));
}

static bool keep_start_values(struct config *config, const struct config *former,
                              struct problem *problem)
{
    if (!config->lines[PARAM_SEED_WORLD])
        config_keep(config, &former->settings, PARAM_SEED_WORLD);
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        if (parameter_of_slot(slot)->when != WHEN_START ||
            settings_agree(&config->settings, &former->settings, slot))
            continue;
        problem_set(problem, "%s has changed, which takes a restart",
                    parameter_of_slot(slot)->address);
        config_blame(config, slot, problem);
        notice(NOTICE_WARNING, "%s", problem->text);
        if (!config_keep(config, &former->settings, slot))
            return problem_set(problem, "out of memory");
    }
    return true;
}

static void mark_changes(struct setup *setup, const struct settings *former)
{
    const struct settings *fresh = setup->settings;
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        const struct parameter *parameter = parameter_of_slot(slot);
        const int member = slot - parameter->slot;
        const bool is_new = strcmp(fresh->names[parameter->scope][member],
                                   former->names[parameter->scope][member]) != 0;
        setup->changed[slot] =
            settings_has_slot(fresh, slot) && (is_new || !settings_agree(fresh, former, slot));
    }
}

bool show_reload(struct show *show, const struct config_source *source, const struct config *former,
                 struct clip_store *store, int rate_hz, struct problem *problem)
{
    enum config_fault fault;
    show->config = config_load(source, &former->settings, &fault, problem);
    if (show->config && keep_start_values(show->config, former, problem) &&
        show_load(show, store, rate_hz, problem)) {
        mark_changes(&show->setup, &former->settings);
        return true;
    }
    config_free(show->config);
    show->config = NULL;
    return false;
}

bool show_layout(const struct config *config, int rate_hz, struct layout *layout,
                 struct head_filters **head, struct problem *problem)
{
    int slot = PARAM_MIX_LAYOUT;
    if (head)
        *head = NULL;
    return (layout_init(layout, &config->settings, &slot, problem) &&
            (!head || head_file_load(&config->settings, layout, rate_hz, head, problem))) ||
           config_blame(config, slot, problem);
}

bool show_check(const struct options *options, struct config *config, struct problem *problem)
{
    struct show show = {config};
    struct layout layout;
    struct head_filters *head = NULL;
    struct script script = {0};
    struct clip_store *store = show_store_new();
    const bool good =
        (store || problem_set(problem, "out of memory")) &&
        show_layout(config, options->rate_hz, &layout, &head, problem) &&
        show_load(&show, store, options->rate_hz, problem) &&
        (!options->script || script_load(&script, options->script, &config->settings, problem));
    script_clear(&script);
    head_file_free(head);
    pools_free(store, show.pools);
    clip_store_free(store);
    return good;
}
