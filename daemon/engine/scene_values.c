#include "engine/scene_values.h"

#include "schema/filter.h"
#include "schema/look.h"

int scene_first(const struct settings *settings)
{
    return settings_find(settings, SCOPE_SCENE, settings_text(settings, PARAM_SCENE_FIRST));
}

/* For values that nobody has chosen to glide: the way there would rebuild the land, or pass through
 * other palettes, at every step. */
static double safe_glide_s(int slot, double seconds)
{
    return parameter_of_slot(slot)->rebuilds_mesh || slot == PARAM_PALETTE_NUMBER ? 0 : seconds;
}

/* These tell how far the world has come, which a reset does not take back. */
static bool goes_on(const struct parameter *parameter)
{
    return parameter->slot == PARAM_DAY_HOUR || parameter->slot == PARAM_PALETTE_NUMBER ||
           address_is_under(parameter->address, "/seed");
}

static void reset_unnamed(struct automation *automation, const struct hop *hop,
                          const struct scene *scene, const struct scene *former, double seconds)
{
    bool named[SLOT_COUNT] = {false}, left_over[SLOT_COUNT] = {false};
    for (int i = 0; i < scene->count; i++)
        named[scene->values[i].slot] = true;
    for (int i = 0; former && i < former->count; i++)
        left_over[former->values[i].slot] = true;
    for (const struct parameter *row = parameters; row < parameters + parameter_count; row++) {
        if (goes_on(row))
            continue;
        const bool is_look = parameter_is_look(row);
        for (int slot = row->slot; slot < row->slot + scope_capacity(row->scope); slot++) {
            if (named[slot] || !(is_look || left_over[slot]) ||
                !settings_has_slot(hop->settings, slot))
                continue;
            const struct value value = settings_value(hop->configured, slot);
            automation_glide(automation, hop, slot, &value, safe_glide_s(slot, seconds));
        }
    }
}

void scene_values_glide(struct automation *automation, const struct hop *hop, int member,
                        int former, double seconds)
{
    const struct scene *scene = &hop->scenes[member];
    if (settings_integer(hop->settings, PARAM_SCENE_RESET_ALL) ||
        settings_integer(hop->settings, PARAM_SCENE_RESET + member))
        reset_unnamed(automation, hop, scene, former == NO_SCENE ? NULL : &hop->scenes[former],
                      seconds);
    for (int i = 0; i < scene->count; i++) {
        const struct scene_value *held = &scene->values[i];
        automation_glide(automation, hop, held->slot, &held->value,
                         scene->is_saved ? safe_glide_s(held->slot, seconds) : seconds);
    }
}
