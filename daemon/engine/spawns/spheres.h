/* The lives of spheres that have been placed: what clients are told of them, how they end, and how
 * they are saved. Every /spawn/new that is not withdrawn is followed by one /spawn/end. */
#pragma once

#include "engine/part.h"
#include "engine/spawns/broad_phase.h"

struct spheres {
    struct broad_phase broad_phase;
    int last_id;
    int64_t next_end;     /* no sphere ends earlier */
    int64_t loaded_frame; /* at which the last load's spheres appear: none may end earlier */
    bool all_ending;      /* nothing has been added since spheres_end_all */
    bool is_black;        /* clients are told so; each sphere keeps its own colour */
};

/* Adds and announces a sphere that the broad phase has room for. */
void spheres_add(struct spheres *spheres, const struct sphere *sphere, struct outbox *outbox);

/* Ends one as a hit; false if it is not alive. One that is yet to be born ends at its birth. */
bool spheres_hit(struct spheres *spheres, int id, int64_t frame);
void spheres_end_all(struct spheres *spheres, int64_t frame);

/* Forgets, with no word to clients, those that were to be born on a beat from that frame on. */
void spheres_withdraw(struct spheres *spheres, int64_t frame);

/* Once a hop: sends the ends that fall in it, and frees the indices of those that have passed. */
void spheres_retire(struct spheres *spheres, const struct hop *hop, struct outbox *outbox);

/* At each end of a blackout, ends every sphere for clients and announces it anew. */
void spheres_follow_blackout(struct spheres *spheres, const struct hop *hop, struct outbox *outbox);

void spheres_stream(const struct spheres *spheres, int64_t frame, struct outbox *outbox);

void spheres_save(const struct spheres *spheres, struct archive *archive);
void spheres_load(struct spheres *spheres, const struct hop *hop, const struct archive *archive,
                  struct outbox *outbox);
