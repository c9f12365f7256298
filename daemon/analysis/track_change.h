/* Hears that another track has taken over. A track comes back to its own sounds, notes and tempo
 * again and again, so the test is that the last ten seconds are unlike every earlier ten. */
#pragma once

#include "analysis/chords.h"
#include "analysis/flux.h"

enum { PRINT_S = 10, PRINTS_KEPT = 360 };

/* The fingerprint of some seconds. As kept in `prints`, both lists have unit length. */
struct fingerprint {
    float timbre[FLUX_BANDS];   /* each band in dB against its neighbours */
    float notes[HARMONY_BANDS]; /* how far each semitone stands out */
    float beat_octaves;         /* the binary logarithm of the beat's length; NAN without beats */
};

/* Zeroed, it is new. Time is counted in seconds of music. */
struct track_change {
    int harmonies; /* in the second that is being heard */
    struct fingerprint sum;
    struct fingerprint seconds[PRINT_S];    /* a ring */
    struct fingerprint prints[PRINTS_KEPT]; /* a ring, of the seconds up to each */
    int64_t now, first_print;               /* the first that holds this track alone */
    int64_t pause_until;                    /* a pause speaks for a change until then */
    int64_t build_until;                    /* and a build is in the latest print until then */
};

/* Takes every long-windowed spectrum while there is music, with that slice's attack spectrum.
 * `beat_s` is 0 while there are no beats. Returns true at a change. */
bool track_change_step(struct track_change *change, const float bands[FLUX_BANDS],
                       const float notes[HARMONY_BANDS], float beat_s);

/* The music has been silent for some seconds, as between the tracks of an album. */
void track_change_note_pause(struct track_change *change);

/* A build is under way. It is unlike the rest of its track, and is no new one. */
void track_change_note_build(struct track_change *change);

/* The user says that a new track begins. The old one may still be heard for a while. */
void track_change_call(struct track_change *change);
