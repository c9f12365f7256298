/* The words of a species. None is stored: a word is drawn afresh, and always alike, from the
 * species and the word's number. */
#pragma once

#include "engine/birds/species.h"
#include "messages/syllable.h"

enum { WORD_ELEMENTS_MAX = 3, WORDS_PER_PHRASE_MAX = 16 };

struct element {
    enum element_kind kind;
    struct syllable syllable; /* but for its length, pitch, noise and grain */
    float seconds, gap_s;
    float octaves; /* where it starts, from the species' pitch */
};

struct word {
    int number; /* tells it from the species' other words */
    int count;
    struct element elements[WORD_ELEMENTS_MAX];
    float seconds; /* with the gaps */
};

/* One of the words for a phrase. `strangeness`, 0..1, bends it smoothly away from life. */
void vocabulary_word(struct word *word, const struct species *species, int phrase, int choice,
                     float strangeness);

/* The species' one-element word of a kind, with which any song may be adorned. */
void vocabulary_ornament(struct word *word, const struct species *species, enum element_kind kind,
                         float strangeness);
