/* Puts a bird's notes into the music's key. */
#pragma once

#include "analysis/key.h"
#include "messages/syllable.h"

/* Makes the syllable dwell on the note of the key's pentatonic scale that is nearest to its mean
 * pitch. It still slides in from where it began and out to where it ended, and keeps its length. */
void song_tuning_apply(struct syllable *syllable, const struct key *key);
