#include "control/state_job.h"

#include <string.h>

#include "config/config_keys.h"
#include "config/saved_mods.h"
#include "config/scene_file.h"
#include "config/state_file.h"
#include "schema/scene_order.h"
#include "schema/wiring.h"

enum { DEPTH_ARGUMENT = 3 }; /* of /mod/add */

static bool is_in_set_list(const struct settings *settings, int member)
{
    struct scene_order order;
    struct error ignored; /* the config's reader has refused a faulty order */
    scene_order_read(&order, settings, &ignored);
    for (int i = 0; i < order.count; i++)
        if (order.members[i] == member)
            return true;
    return settings_find(settings, SCOPE_SCENE, settings_text(settings, PARAM_SCENE_FIRST)) ==
           member;
}

/* Leaves the settings in `look` as they would be with the mod. */
static bool check_new_mod(struct state_job *job, const struct config *config)
{
    const struct command *request = &job->request;
    struct settings *settings = &job->look;
    *settings = config->settings;
    int member = settings_find(settings, SCOPE_MOD, request->value.text);
    if (member >= 0 && !saved_mods_include(config, member))
        return error_set(&job->error, "the config has a mod \"%s\"; choose another name",
                         request->value.text);
    if (member < 0)
        member = config_pick_member(settings, NULL, SCOPE_MOD, request->value.text);
    if (member < 0)
        return error_set(&job->error, "at most %d mods fit; remove one", MODS_MAX);
    memcpy(settings->names[SCOPE_MOD][member], request->value.text, NAME_SIZE);
    settings_address(settings, request->slot, job->destination);
    settings->config_texts[PARAM_MOD_FROM + member] = request->source;
    settings->config_texts[PARAM_MOD_TO + member] = job->destination;
    if (request->given > DEPTH_ARGUMENT)
        settings->numbers[PARAM_MOD_DEPTH + member] = (float)request->numbers[DEPTH_ARGUMENT];
    struct wiring wiring;
    int faulty_slot;
    return wiring_read(&wiring, settings, &faulty_slot, &job->error);
}

bool state_job_check(struct state_job *job, const struct config *config)
{
    if (job->request.id == COMMAND_MOD_ADD)
        return check_new_mod(job, config);
    const struct settings *settings = &config->settings;
    const char *name = job->request.value.text;
    const int member = settings_find(settings, SCOPE_SCENE, name);
    int members[MEMBERS_MAX];
    if (job->request.id == COMMAND_SCENE_SAVE && member < 0 &&
        settings_list(settings, SCOPE_SCENE, members) == SCENES_MAX)
        return error_set(&job->error, "at most %d scenes fit; delete one, or save over one",
                         SCENES_MAX);
    if (job->request.id != COMMAND_SCENE_DELETE || member < 0 ||
        config->section_lines[SCOPE_SCENE][member] || !is_in_set_list(settings, member))
        return true;
    return error_set(&job->error,
                     "the config names \"%s\" in order or first, and could not start without it; "
                     "take it out there, and /reload",
                     name);
}

void state_job_take_look(struct state_job *job, const struct settings *settings)
{
    struct record record = {job->archive};
    job->look = *settings;
    if (record_next(&record, "day"))
        job->look.numbers[PARAM_DAY_HOUR] = (float)record_number(&record, 0, 24, 0);
}

bool state_job_run(struct state_job *job, const char *folder)
{
    const char *name = job->request.value.text;
    switch (job->request.id) {
    case COMMAND_STATE_SAVE:
        return state_file_save(folder, name, job->archive, &job->error);
    case COMMAND_STATE_LIST:
        return state_folder_list(folder, STATE_KIND, &job->found, &job->error);
    case COMMAND_STATE_DELETE:
        return state_folder_delete(folder, name, STATE_KIND, &job->error);
    case COMMAND_SCENE_SAVE:
        return scene_file_save(folder, name, &job->look, &job->error);
    case COMMAND_SCENE_LIST:
        return state_folder_list(folder, SCENE_KIND, &job->found, &job->error);
    case COMMAND_SCENE_DELETE:
        return state_folder_delete(folder, name, SCENE_KIND, &job->error);
    case COMMAND_MOD_ADD:
        return saved_mods_write(folder, &job->look, settings_find(&job->look, SCOPE_MOD, name),
                                &job->error);
    case COMMAND_MOD_REMOVE:
        return state_folder_delete(folder, name, MOD_KIND, &job->error);
    default:
        return state_file_load(folder, name, job->archive, &job->error);
    }
}
