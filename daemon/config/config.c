#include "config/config.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/path.h"
#include "config/config_check.h"
#include "config/config_keys.h"
#include "config/saved_mods.h"
#include "config/saved_scenes.h"
#include "schema/address.h"
#include "schema/network.h"
#include "schema/text_forms.h"
#include "schema/validator.h"

/* One config being read. */
struct reading {
    struct config *config;
    const struct settings *former;
    int file, line;
    struct error *error;
};

static bool out_of_memory(struct error *error)
{
    return error_set(error, "out of memory");
}

/* Takes the text, which is NULL if making it failed. */
static bool own_text(struct config *config, int slot, char *text)
{
    free((void *)config->settings.config_texts[slot]);
    config->settings.config_texts[slot] = text;
    return text != NULL;
}

void config_free(struct config *config)
{
    if (!config)
        return;
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        own_text(config, slot, NULL);
    for (int member = 0; member < SCENES_MAX; member++) {
        free(config->scenes[member].values);
        free(config->covered_scenes[member].values);
    }
    for (int file = 0; file < CONFIG_FILES_MAX; file++)
        free(config->file_paths[file]);
    free(config);
}

bool config_keep(struct config *config, const struct settings *other, int slot)
{
    const struct parameter *parameter = parameter_of_slot(slot);
    if (parameter_is_text(parameter) && parameter->when != WHEN_LIVE)
        return own_text(config, slot, strdup(settings_text(other, slot)));
    const struct value value = settings_value(other, slot);
    settings_store(&config->settings, slot, &value);
    return true;
}

/* Returns the member's index, or -1. */
static int add_member(struct reading *reading, enum scope scope, const char *name)
{
    struct config *config = reading->config;
    int member = settings_find(&config->settings, scope, name);
    if (member >= 0)
        return member;
    member = config_pick_member(&config->settings, reading->former, scope, name);
    if (member < 0) {
        error_set(reading->error, "the %s \"%s\" is one too many; at most %d fit",
                  scope_word(scope), name, scope_capacity(scope));
        return -1;
    }
    snprintf(config->settings.names[scope][member], NAME_SIZE, "%s", name);
    config->section_files[scope][member] = reading->file;
    config->section_lines[scope][member] = reading->line;
    return member;
}

/* Names that the former config had go first, so that none loses its index to a new one. */
static bool add_members(struct reading *reading, const struct ini_entries *entries,
                        bool only_former)
{
    for (const struct ini_entry *entry = entries->list; entry < entries->list + entries->count;
         entry++) {
        struct config_section section;
        reading->file = entry->file;
        reading->line = entry->line;
        if (*entry->key)
            continue;
        if (!config_section_parse(entry->section, &section, reading->error))
            return false;
        if (section.scope == SCOPE_WORLD ||
            (only_former && settings_find(reading->former, section.scope, section.name) < 0))
            continue;
        if (add_member(reading, section.scope, section.name) < 0)
            return false;
    }
    return true;
}

static bool read_value(const struct reading *reading, int slot, const char *text,
                       struct value *value)
{
    const struct parameter *parameter = parameter_of_slot(slot);
    *value = (struct value){0};
    if (!validate_text(parameter, text, REFUSE_OUT_OF_RANGE, &value->number, reading->error))
        return false;
    if (parameter_is_text(parameter) && parameter->when == WHEN_LIVE)
        snprintf(value->text, sizeof value->text, "%s", text);
    return true;
}

static bool refuse_twice(const struct reading *reading, const char *text, int first_line)
{
    return error_set(reading->error,
                     "given twice, as \"%.80s\" here and otherwise on line %d; keep one", text,
                     first_line);
}

static char *resolve_path(const struct reading *reading, const char *text)
{
    if (reading->line == CONFIG_LINE_OPTION)
        return path_absolute(text, NULL);
    return includes_resolve(reading->config->file_paths[reading->file], text);
}

/* A key may be given once in a file. Another file's later word holds. */
static bool set_slot(struct reading *reading, int slot, const char *text)
{
    struct config *config = reading->config;
    const struct parameter *parameter = parameter_of_slot(slot);
    const int first_line = reading->line > 0 ? config->lines[slot] : 0;
    char joined[2 * CONFIG_TEXT_SIZE + 2];
    const bool adds_up = first_line && parameter->slot == PARAM_TARGET_MAP;
    if (adds_up) {
        snprintf(joined, sizeof joined, "%s, %s", settings_text(&config->settings, slot), text);
        text = joined;
    }
    struct value value;
    if (!read_value(reading, slot, text, &value))
        return false;
    bool differs = settings_store(&config->settings, slot, &value);
    if (parameter_is_text(parameter) && parameter->when != WHEN_LIVE) {
        char *copy = parameter->type == TYPE_PATH ? resolve_path(reading, text) : strdup(text);
        differs = copy && strcmp(copy, settings_text(&config->settings, slot)) != 0;
        if (!own_text(config, slot, copy))
            return out_of_memory(reading->error);
    }
    const bool is_repeated = first_line && config->files[slot] == reading->file;
    config->files[slot] = reading->file;
    config->lines[slot] = reading->line;
    return !is_repeated || !differs || adds_up || refuse_twice(reading, text, first_line);
}

static bool add_to_scene(struct reading *reading, struct scene *scene, int slot, const char *text)
{
    struct scene_value added = {.slot = slot, .file = reading->file, .line = reading->line};
    if (!read_value(reading, slot, text, &added.value))
        return false;
    for (int i = 0; i < scene->count; i++) {
        const struct scene_value held = scene->values[i];
        if (held.slot != slot)
            continue;
        scene->values[i] = added;
        return held.file != added.file ||
               (held.value.number == added.value.number &&
                strcmp(held.value.text, added.value.text) == 0) ||
               refuse_twice(reading, text, held.line);
    }
    struct scene_value *grown = realloc(scene->values, (scene->count + 1) * sizeof *grown);
    if (!grown)
        return out_of_memory(reading->error);
    scene->values = grown;
    grown[scene->count++] = added;
    return true;
}

static bool apply_entry(struct reading *reading, const struct ini_entry *entry)
{
    struct config *config = reading->config;
    struct config_section section;
    bool in_scene;
    reading->file = entry->file;
    reading->line = entry->line;
    if (!config_section_parse(entry->section, &section, reading->error))
        return false;
    const int slot =
        config_key_slot(&config->settings, &section, entry->key, &in_scene, reading->error);
    if (slot < 0)
        return false;
    const char *text =
        ini_file_value(entry->value, config_comments_of(parameter_of_slot(slot)), reading->error);
    bool good = text != NULL;
    if (good && in_scene) {
        const int member = settings_find(&config->settings, SCOPE_SCENE, section.name);
        good = add_to_scene(reading, &config->scenes[member], slot, text);
    } else if (good) {
        good = set_slot(reading, slot, text);
    }
    return good || error_locate(reading->error, "%s", entry->key);
}

/* An option may bring a named section into being, by giving it a key that only a config can. */
static int option_slot(struct reading *reading, const char *text)
{
    const struct address address = address_split(text);
    const struct parameter *parameter = address_parameter(&address);
    char name[NAME_SIZE];
    if (parameter && parameter->scope != SCOPE_WORLD && parameter->when == WHEN_CONFIG &&
        (!name_parse(address.name, name, reading->error) ||
         add_member(reading, parameter->scope, name) < 0))
        return -1;
    const int slot = address_slot(&reading->config->settings, text);
    if (slot < 0)
        address_explain(&reading->config->settings, text, reading->error);
    return slot;
}

static bool add_target(struct reading *reading, const char *host_and_port)
{
    char host[HOST_SIZE], name[NAME_SIZE];
    int port, number = 0;
    if (!host_port_parse(host_and_port, host, &port, reading->error))
        return false;
    do
        snprintf(name, sizeof name, "option-%d", ++number);
    while (settings_find(&reading->config->settings, SCOPE_TARGET, name) >= 0);
    const int member = add_member(reading, SCOPE_TARGET, name);
    if (member < 0)
        return false;
    reading->config->settings.numbers[PARAM_TARGET_PORT + member] = (float)port;
    return set_slot(reading, PARAM_TARGET_HOST + member, host);
}

static bool apply_option(struct reading *reading, const struct config_option *option)
{
    const bool is_set = strcmp(option->option, "--set") == 0;
    if (option->address) {
        const int slot = option_slot(reading, option->address);
        if (slot >= 0 && set_slot(reading, slot, option->text))
            return true;
    } else if (add_target(reading, option->text)) {
        return true;
    }
    return error_locate(reading->error, "%s%s%.100s", option->option, is_set ? " " : "",
                        is_set ? option->address : "");
}

static bool apply_entries(struct reading *reading, const struct ini_entries *entries)
{
    if (!entries->count)
        return true;
    bool good = (!reading->former || add_members(reading, entries, true)) &&
                add_members(reading, entries, false);
    for (int i = 0; good && i < entries->count; i++)
        good = !*entries->list[i].key || apply_entry(reading, &entries->list[i]);
    return good || error_locate(reading->error, "%s:%d", reading->config->file_paths[reading->file],
                                reading->line);
}

static bool apply_file(struct reading *reading, struct text_file *file)
{
    struct includes includes = {0};
    bool good = includes_read(&includes, file, reading->config->path, reading->error);
    for (int i = 0; i < includes.count; i++) {
        reading->config->file_paths[i] = includes.paths[i];
        includes.paths[i] = NULL;
    }
    good = good && apply_entries(reading, &includes.entries);
    includes_clear(&includes);
    return good;
}

/* Rain or wind is expected to go on, where files are expected to come one by one. */
static void make_generators_beds(struct config *config)
{
    for (int member = 0; member < POOLS_MAX; member++)
        if (settings_integer(&config->settings, PARAM_POOL_GENERATOR + member) &&
            !config->lines[PARAM_POOL_TRIGGER + member])
            config->settings.numbers[PARAM_POOL_TRIGGER + member] = POOL_TRIGGER_BED;
}

struct config *config_parse(struct text_file *file, const struct config_source *source,
                            const struct settings *former, enum config_fault *fault,
                            struct error *error)
{
    struct config *config = calloc(1, sizeof *config);
    *fault = CONFIG_FAULT_FILE;
    if (!config) {
        out_of_memory(error);
        return NULL;
    }
    struct reading reading = {.config = config, .former = former, .error = error};
    settings_init(&config->settings);
    config->path = source->path;
    bool good = !file->bytes || apply_file(&reading, file);
    reading.line = CONFIG_LINE_OPTION;
    for (int i = 0; good && i < source->option_count; i++) {
        *fault = CONFIG_FAULT_OPTION;
        good = apply_option(&reading, &source->options[i]);
    }
    if (good) {
        make_generators_beds(config);
        if (source->state_folder) {
            saved_mods_add(config, former, source->state_folder);
            saved_scenes_add(config, former, source->state_folder);
        }
    }
    if (good && config_check(config, fault, error))
        return config;
    config_free(config);
    return NULL;
}

struct config *config_load(const struct config_source *source, const struct settings *former,
                           enum config_fault *fault, struct error *error)
{
    struct text_file file = {0};
    struct config_source found = *source;
    for (int i = 0; !found.path && i < COUNT_OF(found.usual_paths); i++)
        if (found.usual_paths[i] && access(found.usual_paths[i], F_OK) == 0)
            found.path = found.usual_paths[i];
    *fault = CONFIG_FAULT_FILE;
    if (found.path && !text_file_read(&file, found.path, CONFIG_BYTES_MAX, error))
        return NULL;
    struct config *config = config_parse(&file, &found, former, fault, error);
    free(file.bytes);
    return config;
}

struct config *config_with_saved(const struct config *former, const char *state_folder,
                                 struct error *error)
{
    struct config *config = malloc(sizeof *config);
    if (!config) {
        out_of_memory(error);
        return NULL;
    }
    *config = *former;
    bool good = saved_scenes_take_out(config);
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        const char *text = former->settings.config_texts[slot];
        config->settings.config_texts[slot] = NULL;
        good = good && (!text || own_text(config, slot, strdup(text)));
    }
    for (int file = 0; file < CONFIG_FILES_MAX && former->file_paths[file]; file++) {
        config->file_paths[file] = strdup(former->file_paths[file]);
        good = good && config->file_paths[file];
    }
    if (good) {
        saved_mods_take_out(config);
        saved_mods_add(config, &former->settings, state_folder);
        saved_scenes_add(config, &former->settings, state_folder);
        return config;
    }
    config_free(config);
    out_of_memory(error);
    return NULL;
}
