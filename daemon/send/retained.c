#include "send/retained.h"

#include <string.h>

/* The arguments of /spawn/new. */
enum { SPAWN_ID = 0, SPAWN_POSITION = 1, SPAWN_VELOCITY = 5, SPAWN_LEFT_S = 8 };

_Static_assert((int)SPAWN_NUMBERS <= (int)EVENT_NUMBERS_MAX, "a sphere is copied from an event");

static const enum sent_id sticky_rows[RETAINED_STICKY_COUNT] = {SENT_LAYER_CHANGE,
                                                                SENT_SCENE_CHANGE};

static bool is_alive(const struct retained_sphere *sphere, double seconds)
{
    return sphere->birth && seconds < sphere->seconds + sphere->numbers[SPAWN_LEFT_S];
}

/* Ends the sphere of that id, and returns a free index, or -1. */
static int forget(struct retained *retained, float id, double seconds)
{
    int free_index = -1;
    for (int index = retained->spheres_used - 1; index >= 0; index--) {
        struct retained_sphere *sphere = &retained->spheres[index];
        if (sphere->numbers[SPAWN_ID] != id && is_alive(sphere, seconds))
            continue;
        sphere->birth = 0;
        free_index = index;
        if (index == retained->spheres_used - 1)
            retained->spheres_used--;
    }
    if (free_index < 0 && retained->spheres_used < RETAINED_SPHERES_MAX)
        return retained->spheres_used;
    return free_index;
}

void retained_note(struct retained *retained, const struct event *event, double seconds)
{
    for (int i = 0; i < RETAINED_STICKY_COUNT; i++)
        if (event->sent == sticky_rows[i]) {
            retained->sticky[i] = *event;
            retained->has_sticky[i] = true;
        }
    if (event->sent != SENT_SPAWN_NEW && event->sent != SENT_SPAWN_END)
        return;
    const int index = forget(retained, event->numbers[SPAWN_ID], seconds);
    if (event->sent == SENT_SPAWN_END || index < 0)
        return;
    struct retained_sphere *sphere = &retained->spheres[index];
    *sphere = (struct retained_sphere){.birth = ++retained->births, .seconds = seconds};
    memcpy(sphere->numbers, event->numbers, sizeof sphere->numbers);
    if (index == retained->spheres_used)
        retained->spheres_used++;
}

bool retained_sphere(const struct retained *retained, int index, uint64_t last_birth,
                     double seconds, struct event *event)
{
    const struct retained_sphere *sphere = &retained->spheres[index];
    if (!is_alive(sphere, seconds) || sphere->birth > last_birth)
        return false;
    const float age = (float)(seconds - sphere->seconds);
    *event = (struct event){.sent = SENT_SPAWN_NEW};
    memcpy(event->numbers, sphere->numbers, sizeof sphere->numbers);
    for (int axis = 0; axis < 3; axis++)
        event->numbers[SPAWN_POSITION + axis] += sphere->numbers[SPAWN_VELOCITY + axis] * age;
    event->numbers[SPAWN_LEFT_S] -= age;
    return true;
}
