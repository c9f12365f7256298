#include "engine/input_use.h"

#include <stdio.h>
#include <string.h>

#include "engine/probes.h"

static bool is_probed(const struct probes *probes, const char *name)
{
    for (const struct probe *probe = probes->list; probe < probes->list + probes->count; probe++)
        if (sent_rows[probe->sent].scope == SCOPE_INPUT && probe->sent != SENT_INPUT_PITCH &&
            strcmp(probe->name, name) == 0)
            return true;
    return false;
}

static bool is_bound(const struct settings *settings, const char *name)
{
    char prefix[ADDRESS_SIZE];
    snprintf(prefix, sizeof prefix, "/%s/%s/", scope_word(SCOPE_INPUT), name);
    for (int member = 0; member < BINDS_MAX; member++)
        if (settings_has(settings, SCOPE_BIND, member) &&
            strcasestr(settings_text(settings, PARAM_BIND_FROM + member), prefix))
            return true;
    return false;
}

bool input_is_heard_by_world(const struct hop *hop, int member)
{
    const struct settings *settings = hop->settings;
    const char *name = settings->names[SCOPE_INPUT][member];
    return *name && (settings_input_named_by(settings, PARAM_AUDIO_HITS_FROM) == member ||
                     is_probed(hop->probes, name) || is_bound(settings, name));
}

bool input_pitch_is_heard_by_world(const struct hop *hop, const char *name)
{
    const enum sent_id sent = *name ? SENT_INPUT_PITCH : SENT_AUDIO_PITCH;
    for (const struct probe *probe = hop->probes->first_of_row[sent]; probe; probe = probe->next)
        if (strcmp(probe->name, name) == 0)
            return true;
    return false;
}

bool input_use_update(enum input_use *use, bool by_world, bool by_clients)
{
    const enum input_use former = *use;
    if (by_world)
        *use = USED_BY_WORLD;
    else
        *use = by_clients ? USED_BY_CLIENTS : USED_BY_NOBODY;
    return *use > former;
}
