/* What the monitor knows of the world, from the messages that it has been sent. */
#pragma once

#include "schema/message.h"
#include "schema/sent.h"

enum { STREAM_VALUES_MAX = 32, SOUNDS_MAX = 64, LABEL_SIZE = 128, SHOWN_SPHERES_MAX = 256 };

/* Without a frame for so long, the streams have stopped. */
#define STREAMS_LOST_S 1.5

/* Times are on the monotonic clock. */
struct sound {
    int clip_id; /* -1 for a song */
    int species;
    double start_s, end_s;
    char label[LABEL_SIZE]; /* of a clip */
};

struct seen_sphere {
    int id;
    float position[3], velocity[3], radius, colour[3];
    double start_s, end_s;
};

struct world_state {
    float streams[SENT_COUNT][STREAM_VALUES_MAX];
    double stream_s; /* of the last frame */
    int beat_in_bar;
    double beat_s;
    int spheres_alive, sound_count;
    struct seen_sphere spheres[SHOWN_SPHERES_MAX]; /* by id, so the newest stay */
    struct sound sounds[SOUNDS_MAX];               /* oldest first */
    char species_names[SPECIES_MAX][LABEL_SIZE];
    char scene[LABEL_SIZE], jack_state[LABEL_SIZE];
};

void world_state_update(struct world_state *world, const struct message *message, double seconds);

/* Forgets the sounds that are over, and lets the meters fall once the streams have stopped. */
void world_state_expire(struct world_state *world, double seconds);

/* An argument as a count or an id: from 0 to COUNTER_WRAP. */
int count_at(const struct message *message, int index);
