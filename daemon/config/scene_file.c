#include "config/scene_file.h"

#include <stdlib.h>
#include <string.h>

#include "config/config_keys.h"
#include "config/config_print.h"
#include "config/state_folder.h"
#include "schema/address.h"
#include "schema/look.h"
#include "schema/validator.h"

static void print_look(const void *content, FILE *out)
{
    const struct settings *settings = content;
    fprintf(out, VERSION_PREFIX SCENE_KIND " = %d\n", SCENE_FORMAT_VERSION);
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        if (!settings_has_slot(settings, slot) || !parameter_is_look(parameter_of_slot(slot)))
            continue;
        const struct value value = settings_value(settings, slot);
        config_print_scene_value(settings, slot, &value, out);
    }
}

bool scene_file_save(const char *folder, const char *name, const struct settings *settings,
                     struct error *error)
{
    return state_folder_save(folder, name, SCENE_KIND, print_look, settings, error);
}

/* The scene has room for it. */
static bool add_value(struct scene *scene, const struct settings *settings,
                      const struct ini_entry *entry, struct error *error)
{
    const struct address address = address_split(entry->key);
    const struct parameter *parameter = address_parameter(&address);
    if (!*entry->key)
        return error_set(error, "a saved scene has no sections; take this line out");
    if (!parameter)
        return address_explain(settings, entry->key, error);
    if (parameter->when != WHEN_LIVE)
        return error_set(error, "%s cannot change while running; take this line out", entry->key);
    struct scene_value added = {.slot = address_slot(settings, entry->key), .line = entry->line};
    const char *text = ini_file_value(entry->value, config_comments_of(parameter), error);
    if (!text || !validate_text(parameter, text, REFUSE_OUT_OF_RANGE, &added.value.number, error))
        return error_locate(error, "%s", entry->key);
    if (parameter_is_text(parameter))
        snprintf(added.value.text, sizeof added.value.text, "%s", text);
    if (added.slot >= 0)
        scene->values[scene->count++] = added;
    return true;
}

/* On failure the file's line number is that of the mistake. */
static bool add_values(struct scene *scene, const struct settings *settings, struct text_file *file,
                       const struct ini_entries *entries, struct error *error)
{
    file->line_number = 1;
    if (!state_folder_check_version(entries, SCENE_KIND, SCENE_FORMAT_VERSION, error))
        return false;
    scene->values = calloc((size_t)entries->count + 1, sizeof *scene->values);
    if (!scene->values)
        return error_set(error, "out of memory");
    for (int i = 1; i < entries->count; i++) {
        file->line_number = entries->list[i].line;
        if (!add_value(scene, settings, &entries->list[i], error))
            return false;
    }
    return true;
}

bool scene_file_load(const char *folder, const char *name, const struct settings *settings,
                     struct scene *scene, struct error *error)
{
    char path[PATH_MAX];
    struct text_file file;
    struct ini_entries entries;
    *scene = (struct scene){.is_saved = true};
    state_folder_path(folder, name, SCENE_KIND, path);
    if (!text_file_read(&file, path, CONFIG_BYTES_MAX, error))
        return false;
    const bool good = ini_file_parse(&file, &entries, error) &&
                      add_values(scene, settings, &file, &entries, error);
    free(entries.list);
    free(file.bytes);
    if (good)
        return true;
    free(scene->values);
    return error_locate(error, "%s:%d", path, file.line_number);
}
