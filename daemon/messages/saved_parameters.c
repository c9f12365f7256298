#include "messages/saved_parameters.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "base/numbers.h"
#include "schema/address.h"
#include "schema/validator.h"

static const struct {
    int slot; /* of member 0 */
    float number;
} idle_values[] = {
#define IDLE(id, value) {PARAM_##id, (value)},
#include "schema/table/all.def"
};

void saved_parameters_write(const struct settings *settings, struct archive *archive)
{
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        const struct parameter *parameter = parameter_of_slot(slot);
        char address[ADDRESS_SIZE], name[NAME_SIZE];
        if (parameter->when != WHEN_LIVE || !settings_has_slot(settings, slot))
            continue;
        settings_address(settings, slot, address);
        archive_begin(archive, SAVED_PARAMETER_KEY);
        archive_put_text(archive, address);
        if (parameter_is_text(parameter))
            archive_put_text(archive, settings_text(settings, slot));
        else if (parameter->type == TYPE_CHOICE &&
                 parameter_choice_name(parameter, settings_integer(settings, slot), name))
            archive_put_text(archive, name);
        else
            archive_put_number(archive, settings_number(settings, slot));
    }
}

bool saved_parameter_read(struct record *record, const char **address, struct value *value,
                          struct error *error)
{
    const char *text = *address = record_text(record);
    const struct address split = address_split(text);
    const struct parameter *parameter = address_parameter(&split);
    if (!parameter || parameter->when != WHEN_LIVE)
        return error_set(error, "\"%.80s\" is not a live parameter of this release", text);
    struct argument argument = {0};
    if (record_at_text(record))
        argument.text = record_text(record);
    else
        argument.number = record_number(record, -DBL_MAX, DBL_MAX, NAN);
    return validate_value(parameter, &argument, value, error) || error_locate(error, "%.80s", text);
}

static bool names_member(const bool named[SLOT_COUNT], enum scope scope, int member)
{
    for (int row = 0; row < parameter_count; row++)
        if (parameters[row].scope == scope && named[parameters[row].slot + member])
            return true;
    return false;
}

bool saved_parameter_idle(const struct settings *settings, const bool named[SLOT_COUNT], int slot,
                          struct value *value)
{
    const struct parameter *parameter = parameter_of_slot(slot);
    if (named[slot] || parameter->when != WHEN_LIVE || !settings_has_slot(settings, slot))
        return false;
    *value = (struct value){.number = parameter->initial};
    if (parameter_is_text(parameter))
        snprintf(value->text, sizeof value->text, "%s", parameter->initial_text);
    for (int i = 0; i < COUNT_OF(idle_values); i++) {
        if (idle_values[i].slot == parameter->slot) {
            value->number = idle_values[i].number;
            return true;
        }
    }
    return parameter->scope == SCOPE_WORLD ||
           names_member(named, parameter->scope, slot - parameter->slot);
}
