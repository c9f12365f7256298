/* The living birds of one species: where each sits, who is singing, and who is about to. With the
 * settings, this is all that their next songs depend on, and all that is saved. */
#pragma once

#include "engine/birds/perch.h"
#include "engine/birds/species.h"

enum { INDIVIDUALS_MAX = 8, ANY_BIRD = -1 };

struct bird {
    struct perch perch;
    int64_t start_frame, end_frame; /* of its last song */
    bool on_beat;                   /* that song hung on a predicted beat */
    bool requested;                 /* told to sing in the next hop */
    bool placed;                    /* and to do so from `place` */
    float place[3];                 /* metres from the camera */
};

/* A song that is to start once its frame has come; or on the first beat from then on. */
struct plan {
    bool made;
    int64_t frame;
    int individual; /* or ANY_BIRD */
    int heard;      /* the bird that it answers, or ANY_BIRD */
    int exchanges;  /* answers so far in this conversation */
    uint32_t theme;
};

enum { PLAN_ANSWER, PLAN_OWN, PLAN_COUNT };

struct flock {
    struct species species;
    struct random timing, songs, perches;
    float rest; /* runs down as fast as the species is keen; at 0 a song is planned */
    struct plan plans[PLAN_COUNT];
    struct bird birds[INDIVIDUALS_MAX];
};

/* A flock that has not sung yet. */
void flock_init(struct flock *flock, uint32_t seed, int number, int64_t now);

int flock_singing(const struct flock *flock, int64_t frame);

/* One of the first `individuals` that is silent at that frame, other than `except`; else ANY_BIRD.
 * Takes one draw if it finds one. */
int flock_pick_silent(struct flock *flock, int individuals, int except, int64_t frame);

void flock_drop_plans(struct flock *flock);

/* Forgets the songs that hung on beats from that frame on, and the answers to them. */
void flock_withdraw(struct flock *flock, int64_t frame);

/* Writes nothing for a flock that is as flock_init left it. */
void flock_save(const struct flock *flock, int number, struct archive *archive);
/* Into newly made flocks; those that the archive does not name stay as they are. */
void flocks_load(struct flock flocks[SPECIES_MAX], const struct archive *archive, int64_t now,
                 int rate_hz);
