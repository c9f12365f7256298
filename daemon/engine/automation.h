/* The one writer of the engine's parameters. A parameter's value is what is set, echoed, got and
 * saved. Its effective value, which the parts read from hop.settings, is the value plus an offset,
 * and is never echoed. Engine thread only. */
#pragma once

#include "base/ring.h"
#include "engine/glides.h"

struct automation {
    struct settings *values, *effective;
    struct ring *events; /* for the echoes */
    struct glides glides;
    float offsets[SLOT_COUNT];
    /* The day runs on from /day/hour, so even its old value is news. The day clock clears this. */
    bool hour_is_set;
    const struct parameter *rows[SLOT_COUNT]; /* too slow to look up for every mod in every hop */

    /* The slots whose effective value has changed since they were last taken, each once. */
    int changed_count;
    int changed[SLOT_COUNT];
    bool is_changed[SLOT_COUNT];
};

/* Both settings are the caller's storage. `effective` becomes a copy of `values`. */
void automation_init(struct automation *automation, struct settings *values,
                     struct settings *effective, struct ring *events);

/* Takes the members, and all that cannot change live, from a new config. */
void automation_adopt(struct automation *automation, const struct settings *fresh);

/* What a command that adds to a parameter starts from. */
static inline float automation_value(const struct automation *automation, int slot)
{
    return settings_number(automation->values, slot);
}

/* Sets a valid value and ends the slot's glide. A change is echoed at that frame. */
void automation_set(struct automation *automation, int64_t frame, int slot,
                    const struct value *value);

/* The same for a number, which is first rounded and clamped as its row asks. */
void automation_set_number(struct automation *automation, int64_t frame, int slot, float number);

/* Replaces any glide of the slot. What cannot pass through values in between (a choice, a switch,
 * text or a seed) is set at once. /day/hour goes from the running hour, the shorter way round. */
void automation_glide(struct automation *automation, const struct hop *hop, int slot,
                      const struct value *value, double seconds);

/* Makes the effective value lie so far from the value, as far as the row's range allows, until the
 * next call. The offset is finite, and the slot is one that may be modulated. */
void automation_set_offset(struct automation *automation, int slot, float offset);

/* Once a hop: brings the parameters to hop.now. */
void automation_step(struct automation *automation, const struct hop *hop);

/* Gives one slot whose effective value has changed, and forgets it. False when none is left. */
bool automation_take_change(struct automation *automation, int *slot);
