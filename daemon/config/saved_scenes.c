#include "config/saved_scenes.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "config/config_keys.h"
#include "config/scene_file.h"
#include "config/state_folder.h"

static bool add_scene(struct config *config, const struct settings *former, const char *folder,
                      const char *name, struct error *error)
{
    struct settings *settings = &config->settings;
    struct scene scene;
    int member = settings_find(settings, SCOPE_SCENE, name);
    if (member < 0)
        member = config_pick_member(settings, former, SCOPE_SCENE, name);
    if (member < 0)
        return error_set(error, "at most %d scenes fit", SCENES_MAX);
    if (!scene_file_load(folder, name, settings, &scene, error))
        return false;
    if (config->scenes[member].count)
        log_print(LOG_LEVEL_INFO,
                  "the saved scene \"%s\" takes the place of the config's, until /scene/delete",
                  name);
    memcpy(settings->names[SCOPE_SCENE][member], name, NAME_SIZE);
    config->covered_scenes[member] = config->scenes[member];
    config->scenes[member] = scene;
    return true;
}

void saved_scenes_add(struct config *config, const struct settings *former, const char *folder)
{
    struct saved_names saved;
    struct error error;
    if (!state_folder_list(folder, SCENE_KIND, &saved, &error))
        log_print(LOG_LEVEL_WARNING, "any saved scenes are left out: %s", error.text);
    for (int i = 0; i < saved.count; i++)
        if (!add_scene(config, former, folder, saved.names[i], &error))
            log_print(LOG_LEVEL_WARNING, "the saved scene \"%s\" is left out: %s", saved.names[i],
                      error.text);
    free(saved.names);
}

bool saved_scenes_take_out(struct config *copy)
{
    bool good = true;
    for (int member = 0; member < SCENES_MAX; member++) {
        struct scene *scene = &copy->scenes[member];
        const struct scene written = scene->is_saved ? copy->covered_scenes[member] : *scene;
        if (!copy->section_lines[SCOPE_SCENE][member])
            memset(copy->settings.names[SCOPE_SCENE][member], 0, NAME_SIZE);
        *scene = copy->covered_scenes[member] = (struct scene){0};
        if (!written.count)
            continue;
        const size_t bytes = (size_t)written.count * sizeof *written.values;
        scene->values = malloc(bytes);
        if (!scene->values) {
            good = false;
            continue;
        }
        memcpy(scene->values, written.values, bytes);
        scene->count = written.count;
    }
    return good;
}
