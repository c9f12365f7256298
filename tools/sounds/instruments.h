/* The demo music's instruments. Each plays one note onto a tape. */
#pragma once

#include "synth.h"

struct note {
    int frame;
    float seconds; /* how long it is held, or a drum's decay time */
    float key;     /* as in MIDI: 69 is A at 440 Hz */
    float gain, balance;
    float brightness; /* 0..1 */
};

void play_kick(struct tape *tape, struct note note, struct random *random);
void play_snare(struct tape *tape, struct note note, struct random *random);
/* A closed hat, an open one or a crash, as its decay is longer. */
void play_cymbal(struct tape *tape, struct note note, struct random *random);
/* Noise that rises in pitch and level until the note ends. */
void play_riser(struct tape *tape, struct note note, struct random *random);

void play_bass(struct tape *tape, struct note note);
void play_pad(struct tape *tape, struct note note, struct random *random);
/* An electric piano. */
void play_keys(struct tape *tape, struct note note);
