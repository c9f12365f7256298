#include "engine/outbox.h"

#include <stdarg.h>
#include <stdio.h>

void outbox_refuse(struct outbox *outbox, int64_t frame, const struct command *command,
                   const char *format, ...)
{
    struct event event = {.kind = EVENT_REFUSAL,
                          .frame = frame,
                          .peer = command->peer,
                          .command = command->id,
                          .slot = command->member};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(event.value.text, sizeof event.value.text, format, arguments);
    va_end(arguments);
    outbox_emit(outbox, &event);
}
