#include "send/retained.h"

#include <string.h>

/* The arguments of /spawn/new. */
enum { SPAWN_ID = 0, SPAWN_POSITION = 1, SPAWN_VELOCITY = 5, SPAWN_LEFT_S = 8 };

enum { SWEPT_PER_BIRTH = 4 };

_Static_assert((int)SPAWN_NUMBERS <= (int)EVENT_NUMBERS_MAX, "a sphere is copied from an event");

static const enum sent_id sticky_rows[RETAINED_STICKY_COUNT] = {SENT_LAYER_CHANGE,
                                                                SENT_SCENE_CHANGE};

static bool is_alive(const struct retained_sphere *sphere, double seconds)
{
    return sphere->birth && seconds < sphere->seconds + sphere->numbers[SPAWN_LEFT_S];
}

static int *list_of(struct retained *retained, float id)
{
    return &retained->by_id[(unsigned)id % RETAINED_SPHERES_MAX];
}

static void forget(struct retained *retained, float id)
{
    for (int *link = list_of(retained, id); *link; link = &retained->spheres[*link - 1].next) {
        const int found = *link;
        struct retained_sphere *sphere = &retained->spheres[found - 1];
        if (sphere->numbers[SPAWN_ID] != id)
            continue;
        *link = sphere->next;
        sphere->birth = 0;
        sphere->next = retained->first_free;
        retained->first_free = found;
        return;
    }
}

/* A sphere whose end was never sent would keep its place. Each birth looks at a few for that. */
static void sweep(struct retained *retained, double seconds)
{
    for (int i = 0; i < SWEPT_PER_BIRTH && retained->spheres_used; i++) {
        retained->next_swept = (retained->next_swept + 1) % retained->spheres_used;
        const struct retained_sphere *sphere = &retained->spheres[retained->next_swept];
        if (sphere->birth && !is_alive(sphere, seconds))
            forget(retained, sphere->numbers[SPAWN_ID]);
    }
}

/* -1 if there is none. */
static int take_free_index(struct retained *retained)
{
    const int index = retained->first_free - 1;
    if (index < 0)
        return retained->spheres_used < RETAINED_SPHERES_MAX ? retained->spheres_used++ : -1;
    retained->first_free = retained->spheres[index].next;
    return index;
}

void retained_note(struct retained *retained, const struct event *event, double seconds)
{
    for (int i = 0; i < RETAINED_STICKY_COUNT; i++) {
        if (event->sent == sticky_rows[i]) {
            retained->sticky[i] = *event;
            retained->has_sticky[i] = true;
        } else if (event->sent == SENT_SCENE_END && sticky_rows[i] == SENT_SCENE_CHANGE) {
            retained->has_sticky[i] = false;
        }
    }
    if (event->sent != SENT_SPAWN_NEW && event->sent != SENT_SPAWN_END)
        return;
    forget(retained, event->numbers[SPAWN_ID]);
    if (event->sent == SENT_SPAWN_END)
        return;
    sweep(retained, seconds);
    const int index = take_free_index(retained);
    if (index < 0)
        return;
    int *list = list_of(retained, event->numbers[SPAWN_ID]);
    struct retained_sphere *sphere = &retained->spheres[index];
    *sphere =
        (struct retained_sphere){.birth = ++retained->births, .next = *list, .seconds = seconds};
    memcpy(sphere->numbers, event->numbers, sizeof sphere->numbers);
    *list = index + 1;
}

const struct event *retained_last(const struct retained *retained, enum sent_id sent)
{
    for (int i = 0; i < RETAINED_STICKY_COUNT; i++)
        if (sticky_rows[i] == sent && retained->has_sticky[i])
            return &retained->sticky[i];
    return NULL;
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
