#include "engine/outbox.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/numbers.h"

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

void outbox_set(struct outbox *outbox, int64_t frame, int slot, const struct value *value)
{
    if (!settings_store(outbox->settings, slot, value))
        return;
    outbox->settings_changed = true;
    outbox_emit(outbox, &(struct event){
                            .kind = EVENT_VALUE, .frame = frame, .slot = slot, .value = *value});
}

void outbox_set_number(struct outbox *outbox, int64_t frame, int slot, float number)
{
    const struct parameter *parameter = parameter_of_slot(slot);
    if (parameter->type != TYPE_NUMBER)
        number = roundf(number);
    number = CLAMP(number, parameter->min, parameter_max(parameter));
    outbox_set(outbox, frame, slot, &(struct value){.number = number});
}
