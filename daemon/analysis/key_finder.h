/* Finds the key, by how well the notes of the last half minute fit the profile of each. It holds a
 * key until another has fitted clearly better for a while, and forgets sooner when the music has
 * plainly moved on. */
#pragma once

#include "analysis/chroma.h"
#include "analysis/heard.h"
#include "messages/archive.h"

/* Zeroed, it is new. */
struct key_finder {
    struct chroma present, recent, lasting; /* means over ever longer times */
    float heard_s;                          /* how much music the lasting mean holds */
    float undecided_s;                      /* since the last decision */
    float tuning_semitones;
    int rival;                 /* the key that fits best: the tonic, and 12 more for minor */
    float rival_s, lead_sum_s; /* how long it has led, and its lead summed over that time */
    float foreign_s;           /* how long the held key has been absent */
};

/* Takes a spectrum that is `step_s` after the last, and updates the chroma and the key in `heard`.
 * What is not `musical` shows in the chroma, but has no say in the key. */
void key_finder_hear(struct key_finder *finder, const struct spectrum *spectrum, float step_s,
                     bool musical, struct heard *heard);

/* Other music has begun. The key stands until that music has shown its own. */
void key_finder_restart(struct key_finder *finder);

/* The music is over. The key stands, but nothing that was heard counts towards the next. */
void key_finder_forget(struct key_finder *finder, struct heard *heard);

void key_finder_save(const struct key_finder *finder, const struct key *key,
                     struct archive *archive);
void key_finder_load(struct key_finder *finder, struct key *key, const struct archive *archive);
