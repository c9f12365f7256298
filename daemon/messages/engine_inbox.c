#include "messages/engine_inbox.h"

#include <assert.h>

bool engine_inbox_init(struct engine_inbox *inbox)
{
    sem_init(&inbox->work, 0, 0);
    sem_init(&inbox->rate_changed, 0, 0);
    inbox->input = ring_new(sizeof(struct input_block), INPUT_RING_ITEMS);
    inbox->timed = ring_new(sizeof(struct command), TIMED_RING_ITEMS);
    inbox->midi = ring_new(sizeof(struct midi_message), MIDI_RING_ITEMS);
    inbox->clock_reports = ring_new(sizeof(struct clock_report), CLOCK_REPORT_RING_ITEMS);
    inbox->played = ring_new(sizeof(struct played_block), INPUT_RING_ITEMS);
    if (!inbox->played || !inbox->clock_reports || !inbox->input || !inbox->midi || !inbox->timed)
        return false;
    for (int member = 0; member < INPUTS_MAX; member++) {
        inbox->named[member] = ring_new(sizeof(struct named_block), INPUT_RING_ITEMS);
        if (!inbox->named[member])
            return false;
    }
    ring_pin(inbox->input);
    ring_pin(inbox->midi);
    return true;
}

void engine_inbox_clear(struct engine_inbox *inbox)
{
    sem_destroy(&inbox->work);
    sem_destroy(&inbox->rate_changed);
    ring_free(inbox->input);
    for (int member = 0; member < INPUTS_MAX; member++)
        ring_free(inbox->named[member]);
    ring_free(inbox->played);
    ring_free(inbox->midi);
    ring_free(inbox->timed);
    ring_free(inbox->clock_reports);
}

void engine_inbox_pin_named(struct engine_inbox *inbox, int member)
{
    if (!inbox->named_is_pinned[member])
        ring_pin(inbox->named[member]);
    inbox->named_is_pinned[member] = true;
}

void engine_inbox_want_played(struct engine_inbox *inbox, bool wanted)
{
    if (wanted && !inbox->played_is_pinned) {
        ring_pin(inbox->played);
        inbox->played_is_pinned = true;
    }
    inbox->wants_played = wanted;
}

void engine_inbox_wake(struct engine_inbox *inbox)
{
    sem_post(&inbox->work);
}

int64_t engine_inbox_change_rate(struct engine_inbox *inbox, int rate_hz)
{
    assert(rate_hz >= RATE_MIN_HZ && rate_hz <= RATE_MAX_HZ);
    inbox->wanted_rate_hz = rate_hz;
    engine_inbox_wake(inbox);
    while (sem_wait(&inbox->rate_changed) != 0)
        continue;
    return inbox->rate_changed_frame;
}
