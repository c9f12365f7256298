/* All the voices, and which of them each of the engine's slots names. */
#pragma once

#include "mixer/voice.h"

/* The spare ones let a voice fade out when its slot is given to another. Past that, a sound is
 * dropped. */
enum { CHOIR_VOICES = VOICE_SLOTS + 64 };

struct choir {
    int sounding;
    struct voice *order[CHOIR_VOICES]; /* those that sound, oldest first, then the free ones */
    struct voice *in_slot[VOICE_SLOTS];
    /* For each slot, one more than the serial of a voice that was cancelled before it started. */
    uint64_t barred[VOICE_SLOTS];
    struct voice voices[CHOIR_VOICES];
};

/* The choir starts out as zeros. */
void choir_init(struct choir *choir);

/* Takes a cue about a voice. */
void choir_handle_command(struct choir *choir, const struct stage *stage, const struct cue *cue);

/* After the law of distance has changed. */
void choir_aim(struct choir *choir, const struct stage *stage);

void choir_mix(struct choir *choir, const struct stage *stage, struct bus *bus);
