/* A small causal network, which gives its opinion of each frame: a rectified layer, two LSTM layers
 * and a linear one. It is an ensemble: members that were trained apart err apart, so the mean of
 * their outputs holds better on music that none has met. */
#pragma once

#include "analysis/network_input.h"

enum { NETWORK_WIDTH = 64, NETWORK_MEMORIES = 2, BAR_PLACES = 4 + 3 };

/* Zeroed, it says nothing. */
struct opinion {
    bool given;
    float phase_cosine; /* 1 on a beat and -1 halfway to the next, if it is sure */
    /* Chances. */
    float beat;               /* one fell about 20 ms ago */
    float half_beat;          /* the middle between two beats did */
    float former_beat;        /* one fell a quarter of a second ago, judged by what has followed */
    float drums[DRUM_COUNT];  /* one was struck in the last 30 ms */
    float music;              /* and not talk, applause or noise */
    float places[BAR_PLACES]; /* this is each beat of a bar of four, then of a bar of three */
};

struct network;

/* Returns NULL when memory is short. */
struct network *network_new(void);
void network_free(struct network *network);

/* Forgets all that it has heard. */
void network_clear(struct network *network);
void network_step(struct network *network, const struct network_frame *frame,
                  struct opinion *opinion);

/* For training: the activities of all its members, from which the chance of music is read. */
int network_activity_count(void);
void network_copy_activities(const struct network *network, float *activities);
