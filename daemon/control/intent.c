#include "control/intent.h"

static bool pools_follow_music(const struct settings *settings, bool beats_are_heard)
{
    for (int member = 0; member < POOLS_MAX; member++) {
        const int trigger = settings_integer(settings, PARAM_POOL_TRIGGER + member);
        const bool on_beats = trigger == POOL_TRIGGER_BEAT || trigger == POOL_TRIGGER_BAR;
        if (settings_has(settings, SCOPE_POOL, member) &&
            (trigger == POOL_TRIGGER_ONSET || (on_beats && beats_are_heard)))
            return true;
    }
    return false;
}

static bool spheres_follow_music(const struct settings *settings, bool beats_are_heard)
{
    const int trigger = settings_integer(settings, PARAM_SPAWN_TRIGGER);
    if (trigger == SPAWN_TRIGGER_BEAT || trigger == SPAWN_TRIGGER_BAR)
        return beats_are_heard;
    return trigger != SPAWN_TRIGGER_MANUAL;
}

bool intent_needs_music(const struct settings *settings)
{
    const bool beats_are_heard =
        settings_integer(settings, PARAM_CLOCK_SOURCE) == CLOCK_SOURCE_AUDIO;
    return *settings_text(settings, PARAM_JACK_INPUTS) ||
           settings_integer(settings, PARAM_LAYER_SOURCE) != LAYER_SOURCE_MANUAL ||
           spheres_follow_music(settings, beats_are_heard) ||
           pools_follow_music(settings, beats_are_heard);
}

bool intent_makes_sound(const struct settings *settings)
{
    for (int member = 0; member < POOLS_MAX; member++)
        if (settings_has(settings, SCOPE_POOL, member) &&
            settings_integer(settings, PARAM_POOL_TRIGGER + member) != POOL_TRIGGER_MANUAL)
            return true;
    return settings_number(settings, PARAM_BIRD_ACTIVITY) > 0;
}

bool intent_has_pools(const struct settings *settings)
{
    int members[MEMBERS_MAX];
    return settings_list(settings, SCOPE_POOL, members) > 0;
}
