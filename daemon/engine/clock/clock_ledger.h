/* The beats lately decided, played or not, and the streams that follow from them. */
#pragma once

#include "engine/outbox.h"
#include "engine/part.h"

/* More than the longest lead holds at the fastest tempo. */
enum { LEDGER_BEATS_MAX = 16 };

struct ledger {
    int length;
    struct beat beats[LEDGER_BEATS_MAX]; /* oldest first */
    int next_count;                      /* of the next tick */
    /* After a DAW's jump, the beat in which it landed. Phases go by it, though it never played. */
    bool has_landing;
    struct beat landing;
};

/* Sets a beat's number, bar and place, given its meter. */
void beat_renumber(struct beat *beat, int64_t number);

/* The last beat decided, or NULL. */
const struct beat *ledger_last(const struct ledger *ledger);

/* Returns the beat's count. */
int ledger_add(struct ledger *ledger, const struct beat *beat);

/* Forgets the beats at or after the frame. */
void ledger_withdraw(struct ledger *ledger, int64_t frame);

/* 1 on a beat, and 0 by the time of the next. */
float ledger_pulse(const struct ledger *ledger, int64_t frame);

/* Sends the streams as they are at a frame. `form` says when they leave, and for whom. */
void ledger_stream(const struct ledger *ledger, const struct hop *hop, int64_t frame,
                   struct event form, struct outbox *outbox);

void ledger_save(const struct ledger *ledger, struct archive *archive);
void ledger_load(struct ledger *ledger, const struct hop *hop, const struct archive *archive);
