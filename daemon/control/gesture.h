/* What may fire a binding, in one form: a controller's message, MIDI, or one of our events. */
#pragma once

#include "config/bind_source.h"
#include "schema/command.h"
#include "schema/message.h"
#include "schema/midi_message.h"

/* Later arguments are left out, and longer text is cut off. */
enum { GESTURE_VALUES_MAX = 32 };

struct gesture {
    struct bind_source source;
    int count;
    double values[GESTURE_VALUES_MAX]; /* NAN for text that is no number; MIDI's is from 0 to 1 */
    char text[LIVE_TEXT_SIZE];         /* the first argument that is such text, or "" */
};

void gesture_of_osc(struct gesture *gesture, const struct message *message);
void gesture_of_event(struct gesture *gesture, enum sent_id id, const struct message *message);

/* False for a message that no binding can name. */
bool gesture_of_midi(struct gesture *gesture, const struct midi_message *message);

/* For /midi/cc and its like. */
void gesture_of_command(struct gesture *gesture, const struct command *command);
