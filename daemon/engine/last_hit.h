/* The latest hit of one kind: its count for the next message, and its pulse. */
#pragma once

#include "engine/hop.h"

/* Zeroed, there has been none. */
struct last_hit {
    int count; /* of those before the next */
    float strength;
    int64_t frame;
};

void last_hit_note(struct last_hit *last, float strength, int64_t frame);

/* Its strength, decayed until the frame. */
float last_hit_pulse(const struct last_hit *last, enum hit hit, const struct hop *hop,
                     int64_t frame);
