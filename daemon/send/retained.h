/* What clients have been told so far and a newcomer has missed: the living spheres, and the last of
 * the events that stay true until the next. Main thread. */
#pragma once

#include "messages/event.h"

/* Room for the spheres of a loaded state beside those that it ends. */
enum { RETAINED_SPHERES_MAX = 2 * SPHERES_MAX, RETAINED_STICKY_COUNT = 2, SPAWN_NUMBERS = 12 };

struct retained {
    uint64_t births;
    struct event sticky[RETAINED_STICKY_COUNT];
    bool has_sticky[RETAINED_STICKY_COUNT];
    int spheres_used; /* a sphere keeps its index for life; free ones have birth 0 */
    /* Lists of spheres, by id modulo their number, and of free places. A link is an index plus 1.
     */
    int by_id[RETAINED_SPHERES_MAX], first_free;
    int next_swept;
    struct retained_sphere {
        uint64_t birth;
        int next;
        double seconds;
        float numbers[SPAWN_NUMBERS];
    } spheres[RETAINED_SPHERES_MAX];
};

/* Notes an event as it is sent. */
void retained_note(struct retained *retained, const struct event *event, double seconds);

/* The last event of a sticky kind, or NULL before the first. */
const struct event *retained_last(const struct retained *retained, enum sent_id sent);

/* The /spawn/new of the sphere at an index, as it stands at `seconds`. False if there is none
 * there, or it was born after the birth `last_birth`. */
bool retained_sphere(const struct retained *retained, int index, uint64_t last_birth,
                     double seconds, struct event *event);
