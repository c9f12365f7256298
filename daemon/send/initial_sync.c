#include "send/initial_sync.h"

/* About so many parameters fill a bundle. */
enum { VALUES_PER_BUNDLE = 24 };

/* Each step returns false when it has nothing left to send. */
static bool send_values(struct router *router, struct destination *destination)
{
    const int wanted = destination->bundles ? VALUES_PER_BUNDLE : 1;
    int sent = 0;
    while (destination->initial_sync.slot < SLOT_COUNT && sent < wanted) {
        const int slot = destination->initial_sync.slot++;
        if (settings_has_slot(router->settings, slot) &&
            router_send_value(router, destination, slot))
            sent++;
    }
    destination_flush(destination);
    return sent > 0;
}

static bool send_sticky(struct router *router, struct destination *destination)
{
    while (destination->initial_sync.sticky < RETAINED_STICKY_COUNT) {
        const int index = destination->initial_sync.sticky++;
        if (router->retained.has_sticky[index] &&
            router_send_event(router, destination, &router->retained.sticky[index]))
            return true;
    }
    return false;
}

static bool send_sphere(struct router *router, struct destination *destination)
{
    struct event event;
    while (destination->initial_sync.sphere < router->retained.spheres_used)
        if (retained_sphere(&router->retained, destination->initial_sync.sphere++,
                            destination->initial_sync.last_birth, server_time_s(router->time),
                            &event))
            return router_send_event(router, destination, &event);
    return false;
}

bool initial_sync_send(struct router *router)
{
    bool more = false;
    for (int i = 0; i < router->count; i++) {
        struct destination *destination = router->destinations[i];
        const int chosen_hz = destination->mesh_choices.rate_hz;
        while (destination->initial_sync.owed &&
               (destination == router->log ||
                router_may_trickle(router, &destination->pace, chosen_hz))) {
            destination->initial_sync.owed = send_values(router, destination) ||
                                             send_sticky(router, destination) ||
                                             send_sphere(router, destination);
            if (!destination->initial_sync.owed && destination->kind == DESTINATION_SUBSCRIPTION)
                router_send_event(router, destination,
                                  &(struct event){.sent = SENT_DONE, .texts = {"/subscribe"}});
        }
        more |= destination->initial_sync.owed;
    }
    return more;
}
