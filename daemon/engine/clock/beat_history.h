/* The beats lately decided, played or not, and the streams that follow from them. */
#pragma once

#include "engine/outbox.h"
#include "engine/part.h"

/* More than the longest lead holds at the fastest tempo. */
enum { BEAT_HISTORY_MAX = 16 };

_Static_assert((int)BEAT_HISTORY_MAX >= BEATS_PER_HOP_MAX, "it holds all the beats of a hop");

struct beat_history {
    int length;
    struct beat beats[BEAT_HISTORY_MAX]; /* oldest first */
    int next_count;                      /* of the next tick */
    /* After a DAW's jump, the beat in which it landed. Phases go by it, though it never played. */
    bool has_landing;
    struct beat landing;
};

/* Sets a beat's number, bar and beat in the bar, given its meter. */
void beat_renumber(struct beat *beat, int64_t number);

/* The last beat decided, or NULL. */
const struct beat *beat_history_last(const struct beat_history *history);

/* Returns the beat's count. */
int beat_history_add(struct beat_history *history, const struct beat *beat);

/* Forgets the beats at or after the frame. */
void beat_history_withdraw(struct beat_history *history, int64_t frame);

/* 1 on a beat, and 0 by the time of the next. */
float beat_history_pulse(const struct beat_history *history, int64_t frame);

/* The beats since beat 0 at a frame, with their fraction. False before the first beat. */
bool beat_history_place(const struct beat_history *history, int64_t frame, double *beats);

/* Sends the streams as they are at a frame. `form` says when they leave, and for whom. */
void beat_history_stream(const struct beat_history *history, const struct hop *hop, int64_t frame,
                         struct event form, struct outbox *outbox);

void beat_history_save(const struct beat_history *history, struct archive *archive);
void beat_history_load(struct beat_history *history, const struct hop *hop,
                       const struct archive *archive);
