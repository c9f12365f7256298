/* One song: a bird's walk through its species' phrases, made a syllable at a time. It is plain
 * data, and holds all that it needs, so settings and seeds may change while it is sung. */
#pragma once

#include "engine/birds/vocabulary.h"

struct song_request {
    int individual;
    uint32_t theme; /* picks the opening word; an answer takes up the theme that it heard */
    uint64_t key;   /* picks all the rest */
    float strangeness, transpose_octaves, limit_s;
    int rate_hz;
};

/* How one word is being repeated. */
struct phrase {
    struct word word;
    int repeats, repeat, element;
    float octaves, pause_s;
    float drift_octaves, quickening, swell_db; /* from the first repeat to the last */
};

struct song {
    struct species species;
    struct song_request request;
    struct random random;
    float pitch_hz, slowness, brightness; /* this bird's, in this song */
    int rounds, round, rule;
    bool adorned; /* an ornament is still to come at the end */
    struct phrase phrase;
    double next_s;  /* when the next syllable starts */
    double seconds; /* the whole length: above 0, and within the limit */
};

/* A syllable, with its gain within 0..1 and no grain. */
struct utterance {
    struct syllable syllable;
    int64_t offset_frames; /* from the start of the song */
    double end_s;
    int word;
};

void song_init(struct song *song, const struct species *species,
               const struct song_request *request);

/* The next syllable, which starts after the last has ended; false when there is none. */
bool song_next(struct song *song, struct utterance *utterance);
