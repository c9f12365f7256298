#include "control/gesture.h"

#include <assert.h>
#include <stdio.h>

#include "base/numbers.h"
#include "schema/text_forms.h"

enum { DATA_BITS = 7, DATA_MAX = 127, BEND_MAX = 16383, CHANNEL_MASK = 0x0f };

void gesture_of_osc(struct gesture *gesture, const struct message *message)
{
    *gesture = (struct gesture){.source.kind = SOURCE_OSC,
                                .count = MIN(message->count, GESTURE_VALUES_MAX)};
    address_fold(message->address, gesture->source.address);
    for (int i = 0; i < gesture->count; i++) {
        const struct argument *argument = &message->arguments[i];
        gesture->values[i] = argument->number;
        if (!argument->text || number_parse(argument->text, &gesture->values[i]))
            continue;
        gesture->values[i] = NAN;
        if (!*gesture->text)
            snprintf(gesture->text, sizeof gesture->text, "%s", argument->text);
    }
}

void gesture_of_event(struct gesture *gesture, enum sent_id id, const struct message *message)
{
    gesture_of_osc(gesture, message);
    gesture->source.kind = SOURCE_EVENT;
    gesture->source.event = id;
}

static void begin_midi(struct gesture *gesture, enum source_kind kind, int number, double value)
{
    *gesture =
        (struct gesture){.source = {.kind = kind, .number = number}, .count = 1, .values = {value}};
}

bool gesture_of_midi(struct gesture *gesture, const struct midi_message *message)
{
    const int status = message->bytes[0] & ~CHANNEL_MASK;
    const int first = message->bytes[1], second = message->bytes[2];
    if (message->size < (status == MIDI_PROGRAM_CHANGE ? 2 : 3) || first > DATA_MAX ||
        second > DATA_MAX)
        return false;
    if (status == MIDI_NOTE_OFF)
        begin_midi(gesture, SOURCE_NOTE, first, 0);
    else if (status == MIDI_NOTE_ON)
        begin_midi(gesture, SOURCE_NOTE, first, (double)second / DATA_MAX);
    else if (status == MIDI_CONTROL_CHANGE)
        begin_midi(gesture, SOURCE_CC, first, (double)second / DATA_MAX);
    else if (status == MIDI_PROGRAM_CHANGE)
        begin_midi(gesture, SOURCE_PROGRAM, first, 1);
    else if (status == MIDI_PITCH_BEND)
        begin_midi(gesture, SOURCE_BEND, 0, (double)(second << DATA_BITS | first) / BEND_MAX);
    else
        return false;
    gesture->source.channel = (message->bytes[0] & CHANNEL_MASK) + 1;
    return true;
}

void gesture_of_command(struct gesture *gesture, const struct command *command)
{
    assert(command_is_midi(command->id));
    const double *numbers = command->numbers;
    const bool has_two = command->id == COMMAND_MIDI_CC || command->id == COMMAND_MIDI_NOTE;
    const int channel_at = has_two ? 2 : 1;
    if (command->id == COMMAND_MIDI_CC)
        begin_midi(gesture, SOURCE_CC, (int)numbers[0], numbers[1] / DATA_MAX);
    else if (command->id == COMMAND_MIDI_NOTE)
        begin_midi(gesture, SOURCE_NOTE, (int)numbers[0], numbers[1] / DATA_MAX);
    else if (command->id == COMMAND_MIDI_PROGRAM)
        begin_midi(gesture, SOURCE_PROGRAM, (int)numbers[0], 1);
    else
        begin_midi(gesture, SOURCE_BEND, 0, numbers[0] / BEND_MAX);
    gesture->source.channel = command->given > channel_at ? (int)numbers[channel_at] : 1;
}
