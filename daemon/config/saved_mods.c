#include "config/saved_mods.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/numbers.h"
#include "config/config_keys.h"
#include "config/config_print.h"
#include "config/state_folder.h"
#include "schema/validator.h"
#include "schema/wiring.h"

struct mod_to_save {
    const struct settings *settings;
    int member;
};

static void print_mod(const void *content, FILE *out)
{
    static const int written[] = {PARAM_MOD_FROM, PARAM_MOD_TO, PARAM_MOD_DEPTH};
    const struct mod_to_save *mod = content;
    fprintf(out, VERSION_PREFIX MOD_KIND " = %d\n", MOD_FORMAT_VERSION);
    for (int i = 0; i < COUNT_OF(written); i++) {
        const int slot = written[i] + mod->member;
        const struct parameter *parameter = parameter_of_slot(slot);
        config_print_key(
            strrchr(parameter->address, '/') + 1, parameter, settings_number(mod->settings, slot),
            parameter_is_text(parameter) ? settings_text(mod->settings, slot) : "", out);
    }
}

bool saved_mods_write(const char *folder, const struct settings *settings, int member,
                      struct error *error)
{
    const struct mod_to_save mod = {.settings = settings, .member = member};
    return state_folder_save(folder, settings->names[SCOPE_MOD][member], MOD_KIND, print_mod, &mod,
                             error);
}

bool saved_mods_include(const struct config *config, int member)
{
    return settings_has(&config->settings, SCOPE_MOD, member) &&
           !config->section_lines[SCOPE_MOD][member];
}

static void take_out(struct config *config, int member)
{
    struct settings *settings = &config->settings;
    memset(settings->names[SCOPE_MOD][member], 0, NAME_SIZE);
    for (const struct parameter *row = parameters; row < parameters + parameter_count; row++) {
        if (row->scope != SCOPE_MOD)
            continue;
        free((void *)settings->config_texts[row->slot + member]);
        settings->config_texts[row->slot + member] = NULL;
        settings->numbers[row->slot + member] = row->initial;
    }
}

void saved_mods_take_out(struct config *config)
{
    for (int member = 0; member < MODS_MAX; member++)
        if (saved_mods_include(config, member))
            take_out(config, member);
}

static bool set_key(struct settings *settings, int member, const struct ini_entry *entry,
                    struct error *error)
{
    struct config_section section = {.scope = SCOPE_MOD};
    bool in_scene;
    if (!*entry->key)
        return error_set(error, "a saved mod has no sections; take this line out");
    memcpy(section.name, settings->names[SCOPE_MOD][member], NAME_SIZE);
    const int slot = config_key_slot(settings, &section, entry->key, &in_scene, error);
    if (slot < 0)
        return false;
    const struct parameter *parameter = parameter_of_slot(slot);
    const char *text = ini_file_value(entry->value, config_comments_of(parameter), error);
    if (!text ||
        !validate_text(parameter, text, REFUSE_OUT_OF_RANGE, &settings->numbers[slot], error))
        return error_locate(error, "%s", entry->key);
    if (!parameter_is_text(parameter))
        return true;
    free((void *)settings->config_texts[slot]);
    settings->config_texts[slot] = strdup(text);
    return settings->config_texts[slot] || error_set(error, "out of memory");
}

static bool read_file(struct settings *settings, int member, const char *folder,
                      struct error *error)
{
    char path[PATH_MAX];
    struct text_file file;
    struct ini_entries entries;
    state_folder_path(folder, settings->names[SCOPE_MOD][member], MOD_KIND, path);
    if (!text_file_read(&file, path, CONFIG_BYTES_MAX, error))
        return false;
    bool good = ini_file_parse(&file, &entries, error);
    if (good) {
        file.line_number = 1;
        good = state_folder_check_version(&entries, MOD_KIND, MOD_FORMAT_VERSION, error);
    }
    for (int i = 1; good && i < entries.count; i++) {
        file.line_number = entries.list[i].line;
        good = set_key(settings, member, &entries.list[i], error);
    }
    free(entries.list);
    free(file.bytes);
    return good || error_locate(error, "%s:%d", path, file.line_number);
}

static bool add_mod(struct config *config, const struct settings *former, const char *folder,
                    const char *name, struct error *error)
{
    struct settings *settings = &config->settings;
    if (settings_find(settings, SCOPE_MOD, name) >= 0)
        return error_set(error,
                         "the config has one of that name; /mod/remove deletes the saved one");
    const int member = config_pick_member(settings, former, SCOPE_MOD, name);
    if (member < 0)
        return error_set(error, "at most %d mods fit", MODS_MAX);
    memcpy(settings->names[SCOPE_MOD][member], name, NAME_SIZE);
    if (read_file(settings, member, folder, error))
        return true;
    take_out(config, member);
    return false;
}

static void warn_left_out(const char *name, const struct error *error)
{
    log_print(LOG_LEVEL_WARNING, "the saved mod \"%s\" is left out: %s", name, error->text);
}

/* The one that is blamed, or else any saved one, since a loop may be blamed on a mod of the
 * config's. */
static int suspect(const struct config *config, int faulty_slot)
{
    const int blamed = faulty_slot - parameter_of_slot(faulty_slot)->slot;
    if (saved_mods_include(config, blamed))
        return blamed;
    for (int member = MODS_MAX - 1; member >= 0; member--)
        if (saved_mods_include(config, member))
            return member;
    return -1;
}

void saved_mods_add(struct config *config, const struct settings *former, const char *folder)
{
    struct saved_names saved;
    struct wiring wiring;
    struct error error;
    int slot;
    /* The config must stand without them, so that removing one can never stop the daemon. */
    if (!wiring_read(&wiring, &config->settings, &slot, &error))
        return;
    if (!state_folder_list(folder, MOD_KIND, &saved, &error))
        log_print(LOG_LEVEL_WARNING, "any saved mods are left out: %s", error.text);
    for (int i = 0; i < saved.count; i++)
        if (!add_mod(config, former, folder, saved.names[i], &error))
            warn_left_out(saved.names[i], &error);
    free(saved.names);
    while (!wiring_read(&wiring, &config->settings, &slot, &error)) {
        const int member = suspect(config, slot);
        assert(member >= 0);
        warn_left_out(config->settings.names[SCOPE_MOD][member], &error);
        take_out(config, member);
    }
}
