#include "config/config_check.h"

#include <string.h>

#include "schema/address.h"
#include "schema/buses.h"
#include "schema/scene_order.h"
#include "schema/wiring.h"
#include "terrain/biome_list.h"

bool config_blame(const struct config *config, int slot, struct error *error)
{
    const struct parameter *parameter = parameter_of_slot(slot);
    const int given = config->lines[slot];
    const int line =
        given ? given : config->section_lines[parameter->scope][slot - parameter->slot];
    const int file = given ? config->files[slot]
                           : config->section_files[parameter->scope][slot - parameter->slot];
    char address[ADDRESS_SIZE];
    settings_address(&config->settings, slot, address);
    if (line > 0)
        return error_locate(error, "%s:%d", config->file_paths[file], line);
    return error_locate(error, "%s%s", line ? "--set " : "", address);
}

static bool check_scene_names(const struct config *config, struct error *error)
{
    const struct settings *settings = &config->settings;
    const char *first = settings_text(settings, PARAM_SCENE_FIRST);
    struct scene_order order;
    if (!scene_order_read(&order, settings, error))
        return config_blame(config, PARAM_SCENE_ORDER, error);
    if (!*first || settings_find(settings, SCOPE_SCENE, first) >= 0)
        return true;
    address_explain_member(settings, SCOPE_SCENE, first, error);
    return config_blame(config, PARAM_SCENE_FIRST, error);
}

static bool check_input_named_by(const struct config *config, int slot, struct error *error)
{
    const char *name = settings_text(&config->settings, slot);
    if (!*name || settings_input_named_by(&config->settings, slot) >= 0)
        return true;
    address_explain_member(&config->settings, SCOPE_INPUT, name, error);
    return config_blame(config, slot, error);
}

static bool check_input_names(const struct config *config, struct error *error)
{
    for (int member = 0; member < INPUTS_MAX; member++) {
        const char *name = config->settings.names[SCOPE_INPUT][member];
        if (strcmp(name, "in") != 0 && strcmp(name, "out") != 0)
            continue;
        error_set(error, "%s_1 is one of the main ports; give the input another name than \"%s\"",
                  name, name);
        return config_blame(config, PARAM_INPUT_PORTS + member, error);
    }
    return check_input_named_by(config, PARAM_AUDIO_HITS_FROM, error) &&
           check_input_named_by(config, PARAM_AUDIO_BEAT_FROM, error);
}

static bool check_biome_names(const struct config *config, struct error *error)
{
    for (int member = 0; member < POOLS_MAX; member++) {
        const char *list = settings_text(&config->settings, PARAM_POOL_BIOMES + member);
        if (*list && !biome_list_check(list, &config->settings, error))
            return config_blame(config, PARAM_POOL_BIOMES + member, error);
    }
    return true;
}

static bool check_wiring(const struct config *config, enum config_fault *fault, struct error *error)
{
    struct wiring wiring;
    int slot;
    if (wiring_read(&wiring, &config->settings, &slot, error) &&
        buses_check(&config->settings, &slot, error))
        return true;
    *fault = config->lines[slot] == CONFIG_LINE_OPTION ? CONFIG_FAULT_OPTION : CONFIG_FAULT_FILE;
    return config_blame(config, slot, error);
}

bool config_check(const struct config *config, enum config_fault *fault, struct error *error)
{
    *fault = CONFIG_FAULT_FILE;
    return check_scene_names(config, error) && check_input_names(config, error) &&
           check_biome_names(config, error) && check_wiring(config, fault, error);
}
