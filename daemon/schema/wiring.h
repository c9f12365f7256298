/* What the mods' `from` and `to` name, and the order in which the mods must be worked out. It needs
 * only the settings and does not allocate, so the config's reader and the engine both use it. */
#pragma once

#include "schema/curve.h"
#include "schema/sent.h"
#include "schema/settings.h"

enum wave { WAVE_SINE, WAVE_TRIANGLE, WAVE_SAW, WAVE_SQUARE, WAVE_RANDOM, WAVE_WANDER, WAVE_COUNT };

struct mod_source {
    enum { FROM_OSCILLATOR, FROM_PARAMETER, FROM_STREAM, FROM_MOD } kind;
    enum wave wave;    /* of an oscillator */
    int slot;          /* of a parameter */
    enum sent_id sent; /* of a stream */
    int member;        /* the mod, or the one whose stream it is */
    int argument;      /* of a stream, from 0 */
    float low, high;   /* what count as 0 and 1; equal if the value is taken as it is */
};

struct wire {
    int member;
    struct mod_source source;
    int destination; /* a slot */
    struct curve curve;
};

/* Each mod comes after those that it depends on, and otherwise in the order of their names. */
struct wiring {
    int count;
    struct wire wires[MODS_MAX];
};

/* On failure the wiring is empty, and `faulty_slot` is the key to blame. */
bool wiring_read(struct wiring *wiring, const struct settings *settings, int *faulty_slot,
                 struct error *error);
