/* The one gate for all that comes from outside: config lines, options, script lines, packets and
 * saved states. What passes is of the right type, finite and within range. */
#pragma once

#include "schema/command.h"
#include "schema/message.h"

/* A controller's value is rounded and clamped. In a file, the same value is a mistake worth
 * telling. */
enum strictness { CLAMP_TO_RANGE, REFUSE_OUT_OF_RANGE };

/* Text, as a person types it, for any parameter. A text parameter is only checked, and `number`
 * becomes 0. */
bool validate_text(const struct parameter *parameter, const char *text, enum strictness strictness,
                   float *number, struct error *error);

/* One argument as the value of a live parameter, clamped. */
bool validate_value(const struct parameter *parameter, const struct argument *argument,
                    struct value *value, struct error *error);

enum verdict {
    VERDICT_ACCEPTED,
    VERDICT_IGNORED, /* a button's release */
    VERDICT_REFUSED,
    VERDICT_UNKNOWN, /* refused too; validate_explain can say more than the error does */
};

/* A message with no wildcards. `command->peer` is the sender's on entry, and the reply's on return.
 */
enum verdict validate_message(const struct settings *settings, const struct message *message,
                              struct command *command, struct error *error);

/* After VERDICT_UNKNOWN, rewrites the error with the nearest known address. Slow. */
void validate_explain(const struct settings *settings, const struct message *message,
                      const struct command *command, struct error *error);

/* A message that is written in a file, with or without wildcards. Its error is explained. Slow. */
enum verdict validate_written(const struct settings *settings, const struct message *message,
                              struct command *command, struct error *error);

/* A message's arguments as a COMMAND_SET for one slot. */
bool validate_set(int slot, const struct message *message, struct command *command,
                  struct error *error);

/* For an address with wildcards: lists the slots that it matches and whose parameters take its
 * arguments. If there is none, it returns 0 with an error. */
int validate_pattern(const struct settings *settings, const struct message *message,
                     int slots[SLOT_COUNT], struct error *error);
