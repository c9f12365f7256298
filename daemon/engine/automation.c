#include "engine/automation.h"

#include <assert.h>
#include <string.h>

#include "base/numbers.h"
#include "engine/hours.h"
#include "messages/event.h"

/* Every step of a glide is echoed, so steps come about as often as streams do. */
enum { HOPS_PER_GLIDE_STEP = 3 };

void automation_init(struct automation *automation, struct settings *values,
                     struct settings *effective, struct ring *events)
{
    memset(automation, 0, sizeof *automation);
    automation->values = values;
    automation->effective = effective;
    automation->events = events;
    *effective = *values;
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        automation->rows[slot] = parameter_of_slot(slot);
}

void automation_adopt(struct automation *automation, const struct settings *fresh)
{
    settings_adopt(automation->values, fresh);
    settings_adopt(automation->effective, fresh);
}

static float fit_to_row(const struct parameter *parameter, float number)
{
    if (parameter->type != TYPE_NUMBER)
        number = roundf(number);
    return CLAMP(number, parameter->min, parameter->max);
}

static void note_change(struct automation *automation, int slot)
{
    if (automation->is_changed[slot])
        return;
    automation->is_changed[slot] = true;
    automation->changed[automation->changed_count++] = slot;
}

bool automation_take_change(struct automation *automation, int *slot)
{
    if (automation->changed_count == 0)
        return false;
    *slot = automation->changed[--automation->changed_count];
    automation->is_changed[*slot] = false;
    return true;
}

static void add_offset(struct automation *automation, int slot)
{
    const float number = fit_to_row(automation->rows[slot],
                                    automation_value(automation, slot) + automation->offsets[slot]);
    if (number == settings_number(automation->effective, slot))
        return;
    automation->effective->numbers[slot] = number;
    note_change(automation, slot);
}

/* Leaves the slot's glide running. */
static void store(struct automation *automation, int64_t frame, int slot, const struct value *value)
{
    if (slot == PARAM_DAY_HOUR) {
        automation->hour_is_set = true;
        note_change(automation, slot);
    }
    if (!settings_store(automation->values, slot, value))
        return;
    const struct event echo = {.kind = EVENT_VALUE, .frame = frame, .slot = slot, .value = *value};
    ring_push(automation->events, &echo);
    if (automation->offsets[slot] != 0) {
        add_offset(automation, slot);
    } else {
        settings_store(automation->effective, slot, value);
        note_change(automation, slot);
    }
}

void automation_set(struct automation *automation, int64_t frame, int slot,
                    const struct value *value)
{
    assert(slot >= 0 && slot < SLOT_COUNT);
    glides_remove(&automation->glides, slot);
    store(automation, frame, slot, value);
}

void automation_set_number(struct automation *automation, int64_t frame, int slot, float number)
{
    automation_set(automation, frame, slot,
                   &(struct value){.number = fit_to_row(automation->rows[slot], number)});
}

static float glide_start(const struct automation *automation, const struct hop *hop, int slot,
                         float goal)
{
    if (slot != PARAM_DAY_HOUR)
        return automation_value(automation, slot);
    return goal - (float)hours_between(hop->hour - automation->offsets[slot], goal);
}

void automation_glide(struct automation *automation, const struct hop *hop, int slot,
                      const struct value *value, double seconds)
{
    const struct glide glide = {.slot = slot,
                                .from = glide_start(automation, hop, slot, value->number),
                                .to = value->number,
                                .start_frame = hop->now,
                                .end_frame = hop->now + hop_frames(hop, seconds)};
    if (glides_can_move(slot) && glide.end_frame > glide.start_frame && glide.from != glide.to)
        glides_add(&automation->glides, &glide);
    else
        automation_set(automation, hop->now, slot, value);
}

void automation_set_offset(struct automation *automation, int slot, float offset)
{
    if (offset == automation->offsets[slot])
        return;
    assert(isfinite(offset) && parameter_may_be_modulated(automation->rows[slot]));
    automation->offsets[slot] = offset;
    add_offset(automation, slot);
}

void automation_step(struct automation *automation, const struct hop *hop)
{
    const struct glides *glides = &automation->glides;
    for (int i = 0; i < glides->count;) {
        const struct glide glide = glides->list[i];
        if (hop->now >= glide.end_frame || !settings_has_slot(automation->values, glide.slot)) {
            /* This ends the glide, and another takes its index. */
            automation_set_number(automation, hop->now, glide.slot, glide.to);
            continue;
        }
        const int64_t elapsed_frames = hop->now - glide.start_frame;
        if (elapsed_frames > 0 && elapsed_frames / hop->hop_frames % HOPS_PER_GLIDE_STEP == 0) {
            const float number =
                fit_to_row(automation->rows[glide.slot], glide_at(&glide, hop->now));
            store(automation, hop->now, glide.slot, &(struct value){.number = number});
        }
        i++;
    }
}
