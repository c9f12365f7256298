/* Turns events and parameter values into the messages that clients are sent. Main thread. */
#pragma once

#include "messages/event.h"
#include "schema/message.h"

/* Longer text is cut, so that any message fits a datagram even under a target's prefix. */
enum { ANNOUNCED_TEXT_SIZE = 480 };

/* A message together with the text that it points to, made valid UTF-8. */
struct announcement {
    struct message message;
    char texts[EVENT_TEXTS_MAX + 1][ANNOUNCED_TEXT_SIZE];
    int text_count;
};

void announce_event(struct announcement *announcement, const struct event *event);

/* A parameter at its own address. */
void announce_value(struct announcement *announcement, const struct settings *settings, int slot);
