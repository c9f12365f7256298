/* Finds, among known words, the one that a misspelt word was meant to be. */
#pragma once

#include "base/capacity.h"

struct spelling {
    const char *word;
    int distance;               /* of the nearest so far */
    char nearest[ADDRESS_SIZE]; /* "" while nothing is close enough */
};

struct spelling spelling_begin(const char *word);
void spelling_offer(struct spelling *spelling, const char *candidate);
