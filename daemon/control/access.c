#include "control/access.h"

enum { COSTLY_AT_ONCE = 200 };

void access_configure(struct access *access, const struct settings *settings)
{
    struct error ignored; /* the validator has passed both */
    allow_list_parse(&access->controllers, settings_text(settings, PARAM_OSC_ALLOW_CONTROL),
                     &ignored);
    allow_list_parse(&access->viewers, settings_text(settings, PARAM_OSC_ALLOW_VIEW), &ignored);
}

enum access_level access_level_of(const struct access *access, const struct peer *peer)
{
    if (peer->kind == PEER_SCRIPT || peer_is_loopback(peer) ||
        allow_list_has(&access->controllers, peer))
        return ACCESS_CONTROL;
    if (allow_list_has(&access->viewers, peer))
        return ACCESS_VIEW;
    return ACCESS_NONE;
}

bool access_allows(const struct access *access, const struct peer *peer, enum command_id id)
{
    const enum access_level level = access_level_of(access, peer);
    return level == ACCESS_CONTROL || (level == ACCESS_VIEW && command_only_asks(id));
}

bool access_take_costly(struct access *access, const struct peer *peer, double steady_s)
{
    return peer->kind == PEER_SCRIPT ||
           token_bucket_take(&access->costly, steady_s, ACCESS_COSTLY_PER_SECOND, COSTLY_AT_ONCE);
}
