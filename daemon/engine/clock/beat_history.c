#include "engine/clock/beat_history.h"

#include <assert.h>
#include <string.h>

#include "base/numbers.h"

static const float PHASE_MAX = 1 - 0x1p-20f;

void beat_renumber(struct beat *beat, int64_t number)
{
    /* A count-in comes before bar 0, and is counted back from the wrap. */
    assert(beat->meter > 0);
    int64_t wrap = (int64_t)COUNTER_WRAP * beat->meter;
    beat->number = (number % wrap + wrap) % wrap;
    beat->bar = beat->number / beat->meter;
    beat->in_bar = (int)(beat->number % beat->meter) + 1;
}

const struct beat *beat_history_last(const struct beat_history *history)
{
    return history->length > 0 ? &history->beats[history->length - 1] : NULL;
}

int beat_history_add(struct beat_history *history, const struct beat *beat)
{
    if (history->length == BEAT_HISTORY_MAX)
        memmove(history->beats, history->beats + 1, --history->length * sizeof *beat);
    history->beats[history->length++] = *beat;
    int count = history->next_count;
    history->next_count = (count + 1) % COUNTER_WRAP;
    return count;
}

void beat_history_withdraw(struct beat_history *history, int64_t frame)
{
    while (history->length > 0 && history->beats[history->length - 1].frame >= frame) {
        history->length--;
        history->next_count = (history->next_count + COUNTER_WRAP - 1) % COUNTER_WRAP;
    }
}

/* How many of the beats have played by the frame. */
static int played_by(const struct beat_history *history, int64_t frame)
{
    int played = history->length;
    while (played > 0 && history->beats[played - 1].frame > frame)
        played--;
    return played;
}

static float beats_since(const struct beat *beat, int64_t frame)
{
    return (float)((double)(frame - beat->frame) / beat->beat_frames);
}

float beat_history_pulse(const struct beat_history *history, int64_t frame)
{
    int played = played_by(history, frame);
    if (played == 0)
        return 0;
    float left = MAX(1 - beats_since(&history->beats[played - 1], frame), 0);
    return left * left * left;
}

bool beat_history_place(const struct beat_history *history, int64_t frame, double *beats)
{
    const int played = played_by(history, frame);
    const struct beat *beat = played > 0 ? &history->beats[played - 1] : NULL;
    if (history->has_landing && (!beat || beat->frame < history->landing.frame))
        beat = &history->landing;
    if (beat)
        *beats = (double)beat->number + (double)(frame - beat->frame) / beat->beat_frames;
    return beat != NULL;
}

static void send(struct outbox *outbox, struct event *form, enum sent_id id, double number)
{
    form->sent = id;
    form->numbers[0] = (float)number;
    outbox_emit(outbox, form);
}

void beat_history_stream(const struct beat_history *history, const struct hop *hop, int64_t frame,
                         struct event form, struct outbox *outbox)
{
    int played = played_by(history, frame);
    const struct beat *current = played > 0 ? &history->beats[played - 1] : NULL;
    int count =
        (history->next_count - (history->length - played) - 1 + COUNTER_WRAP) % COUNTER_WRAP;
    send(outbox, &form, SENT_BEAT_COUNT, current ? count : 0);
    if (history->has_landing && (!current || current->frame < history->landing.frame))
        current = &history->landing;

    struct beat beat = current ? *current : (struct beat){.meter = 4};
    /* A beat that comes late finds the phase waiting at the top. With none to come it rests. */
    float phase = current ? MAX(beats_since(current, frame), 0) : 0;
    if (phase > PHASE_MAX)
        phase = hop->beats.running ? PHASE_MAX : 0;
    float bar_phase = MIN((MAX(beat.in_bar - 1, 0) + phase) / beat.meter, PHASE_MAX);
    int bars = settings_integer(hop->settings, PARAM_CLOCK_PHRASE_BARS);
    int64_t phrase = beat.bar / bars;

    send(outbox, &form, SENT_BEAT_PHASE, phase);
    send(outbox, &form, SENT_BEAT_PULSE, beat_history_pulse(history, frame));
    send(outbox, &form, SENT_BAR_PHASE, bar_phase);
    send(outbox, &form, SENT_BAR_PLACE, beat.in_bar);
    send(outbox, &form, SENT_BAR_METER, beat.meter);
    send(outbox, &form, SENT_BAR_COUNT, (double)beat.bar);
    send(outbox, &form, SENT_PHRASE_PHASE, MIN((beat.bar % bars + bar_phase) / bars, PHASE_MAX));
    send(outbox, &form, SENT_PHRASE_COUNT, (double)phrase);
}

void beat_history_save(const struct beat_history *history, struct archive *archive)
{
    archive_begin(archive, "beats");
    archive_put_number(archive, history->next_count);
    for (int i = 0; i < history->length; i++) {
        const struct beat *beat = &history->beats[i];
        archive_begin(archive, "beat");
        archive_put_frame(archive, beat->frame);
        archive_put_number(archive, beat->beat_frames);
        archive_put_number(archive, beat->meter);
        archive_put_number(archive, (double)beat->number);
    }
}

void beat_history_load(struct beat_history *history, const struct hop *hop,
                       const struct archive *archive)
{
    *history = (struct beat_history){0};
    for (struct record record = {archive}; record_next(&record, "beat");) {
        struct beat beat = {.frame = record_frame(&record)};
        beat.beat_frames = record_number(&record, 1, 1e8, 1) * record_rate_ratio(&record);
        beat.meter = (int)record_number(&record, 1, 128, 4);
        beat_renumber(&beat, (int64_t)record_number(&record, 0, 0x1p40, 0));
        /* What a longer lead had decided is decided again. */
        if (beat.frame < hop->until)
            beat_history_add(history, &beat);
    }
    struct record record = {archive};
    if (record_next(&record, "beats"))
        history->next_count = (int)record_number(&record, 0, COUNTER_WRAP - 1, 0);
}
