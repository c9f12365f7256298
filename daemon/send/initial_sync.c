#include "send/initial_sync.h"

/* About so many parameters fill a bundle. */
enum { VALUES_PER_BUNDLE = 24 };

/* Each step returns false when it has nothing left to send. */
static bool send_values(struct post *post, struct outlet *outlet)
{
    int *slot = &outlet->opening.slot, sent = 0;
    for (; *slot < SLOT_COUNT && sent < (outlet->bundles ? VALUES_PER_BUNDLE : 1); ++*slot)
        sent += settings_has_slot(post->settings, *slot) && post_send_value(post, outlet, *slot);
    outlet_flush(outlet);
    return sent > 0;
}

static bool send_sticky(struct post *post, struct outlet *outlet)
{
    while (outlet->opening.sticky < PRESENT_STICKY_COUNT) {
        const int index = outlet->opening.sticky++;
        if (post->present.has_sticky[index] &&
            post_send_event(post, outlet, &post->present.sticky[index]))
            return true;
    }
    return false;
}

static bool send_sphere(struct post *post, struct outlet *outlet)
{
    struct event event;
    while (outlet->opening.sphere < post->present.sphere_places_used)
        if (present_sphere(&post->present, outlet->opening.sphere++, outlet->opening.last_birth,
                           post_seconds(post), &event))
            return post_send_event(post, outlet, &event);
    return false;
}

bool opening_send(struct post *post)
{
    bool more = false;
    for (int i = 0; i < post->count; i++) {
        struct outlet *outlet = post->outlets[i];
        while (outlet->opening.owed &&
               (outlet == post->log || post_may_trickle(post, &outlet->pace))) {
            outlet->opening.owed =
                send_values(post, outlet) || send_sticky(post, outlet) || send_sphere(post, outlet);
            if (!outlet->opening.owed && outlet->kind == OUTLET_SUBSCRIPTION)
                post_send_event(post, outlet,
                                &(struct event){.sent = SENT_DONE, .texts = {"/subscribe"}});
        }
        more |= outlet->opening.owed;
    }
    return more;
}
