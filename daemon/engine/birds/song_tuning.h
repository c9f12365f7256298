/* Puts a bird's notes into the music's key. */
#pragma once

#include "analysis/key.h"
#include "messages/syllable.h"

/* Moves the syllable so that its mean pitch is the nearest note of the key's pentatonic scale. Its
 * glides and its length stay. */
void song_tuning_apply(struct syllable *syllable, const struct key *key);
