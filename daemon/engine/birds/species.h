/* A species of bird: its ranges, its way of building a song, and its hours. All of it is a pure
 * function of the seed and the species' number, so it is part of what a seed means. */
#pragma once

#include <stdbool.h>

#include "base/random.h"
#include "messages/syllable.h"
#include "schema/settings.h"

enum { FAMILY_COUNT = 8, PHRASES_MAX = 4 };

enum element_kind {
    ELEMENT_NOTE,
    ELEMENT_SWOOP,
    ELEMENT_CHIRP,
    ELEMENT_TRILL,
    ELEMENT_WARBLE,
    ELEMENT_KINDS,
};

/* A phrase is one word, said over and over. A word is a few elements, each sung as a syllable. */
struct phrase_rule {
    unsigned kinds;       /* a bit for each kind of element that its words may hold */
    int elements;         /* the most in a word */
    int words;            /* how many the species has to choose from; 0 ends the list of rules */
    int least_repeats;    /* of the word */
    struct range seconds; /* the repeats fill about this long */
    float pause_s;        /* after the phrase */
    float chance;         /* that it is sung, unless it opens the song */
};

/* How a family's calls differ from clean whistles. Zeroed, they do not. It takes no random draw,
 * and changes no syllable's length. */
struct call {
    float start_octaves;                /* added to the pitch at which a syllable starts */
    float arch_octaves[SYLLABLE_RAMPS]; /* added to each leg of the contour */
    float plainness;                    /* 0..1: the share of the sweeps that is left out */
    float steadiness;                   /* 0..1: and of the vibrato and the tremolo */
    float purity;                       /* 0..1: and of the brightness */
    float attack, release;              /* the shares by which these are longer */
    float twang;
    struct rasp rasp;
    struct waver waver;
};

/* What related species share. Each draws its own values from within these ranges. */
struct family {
    const char *name;
    struct phrase_rule phrases[PHRASES_MAX];
    struct range rounds; /* times through the phrases in one song */
    struct range pitch_hz;
    float spread_octaves;  /* how far elements lie from that pitch */
    struct range sweep;    /* scales every movement of pitch within an element */
    struct range slowness; /* scales the length of elements and gaps */
    struct range brightness, roughness;
    float two_voiced;   /* the share of elements that use both sides of the syrinx */
    float looseness;    /* how freely the gaps vary */
    struct range perch; /* 0 is the ground, and 1 the top of a tree */
    bool nocturnal;
    struct call call;
};

struct species {
    const struct family *family;
    struct random roots; /* never drawn from: words, voices and grains branch off it */
    float pitch_hz, sweep, slowness, brightness, roughness, perch;
    float gap;             /* scales the silence between elements */
    float cascade_octaves; /* from the first phrase of a round to the last */
    float phrase_s[PHRASES_MAX];
    float strange_octaves; /* where the pitch goes at full strangeness */
    float talkativeness;   /* about 1 */
    /* It is awake from the first hour to the second, and takes a break about the third. */
    float wake_hour, roost_hour, lull_hour, lull_hours;
};

/* What branches off a species' roots. */
enum species_branch {
    BRANCH_TRAITS,
    BRANCH_WORDS,
    BRANCH_VOICES,
    BRANCH_GRAINS,
    BRANCH_TIMING,
    BRANCH_SONGS,
    BRANCH_PERCHES,
};

void species_init(struct species *species, uint32_t seed, int number);

/* The index-th stream of one branch. */
struct random species_stream(const struct species *species, enum species_branch branch, int index);

/* How keen it is to sing at an hour: about 1 at the height of the dawn chorus, and never 0. */
float species_keenness(const struct species *species, float hour);
