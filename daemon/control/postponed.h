/* Messages that wait for their time tags, earliest first. Main thread. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "schema/message.h"
#include "schema/peer.h"

/* A message past either is refused. */
enum { POSTPONED_MAX = 2048, POSTPONED_AHEAD_MAX_S = 60 };

/* Starts zeroed. */
struct postponed {
    int count;
    struct postponed_message *first;
};

/* Copies the message. Those of one time tag keep their order. */
bool postponed_add(struct postponed *postponed, const struct peer *peer,
                   const struct message *message, uint64_t time_tag, struct error *error);

/* Seconds until the first is due; INFINITY if none waits. */
double postponed_wait_s(const struct postponed *postponed);

typedef void postponed_sink(void *context, const struct peer *peer, const struct message *message);

/* Hands on all that is due. */
void postponed_release(struct postponed *postponed, postponed_sink *sink, void *context);
void postponed_clear(struct postponed *postponed);

/* How far a time tag lies ahead of the system's clock; below 0 for "immediately". */
double time_tag_ahead_s(uint64_t time_tag);
