/* A mod's oscillator. It runs at the clock's tempo and is drawn to the clock's place, so it is
 * locked while there are beats, goes on without them, and never jumps when the count does. */
#pragma once

#include "base/random.h"
#include "engine/hop.h"
#include "schema/wiring.h"

/* What all oscillators need to know of a hop. */
struct oscillator_time {
    double hop_s, hop_beats;
    bool has_beats;
    double beats; /* since beat 0, at hop.now */
};

struct oscillator {
    double cycles; /* so far */
    struct random random;
};

struct oscillator_time oscillator_time(const struct hop *hop);

/* `member` is the mod whose settings give the cycle. */
void oscillator_start(struct oscillator *oscillator, const struct oscillator_time *time,
                      const struct settings *settings, int member);
void oscillator_step(struct oscillator *oscillator, const struct oscillator_time *time,
                     const struct settings *settings, int member);

/* -1..1, that share of a cycle further on. */
float oscillator_value(const struct oscillator *oscillator, enum wave wave, float phase);
