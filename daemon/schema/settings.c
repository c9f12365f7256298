#include "schema/settings.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/numbers.h"

static bool holds_live_text(const struct parameter *parameter)
{
    return parameter_is_text(parameter) && parameter->when == WHEN_LIVE;
}

void settings_init(struct settings *settings)
{
    memset(settings, 0, sizeof *settings);
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        const struct parameter *parameter = parameter_of_slot(slot);
        settings->numbers[slot] = parameter->initial;
        if (holds_live_text(parameter))
            snprintf(settings->live_texts[slot], LIVE_TEXT_SIZE, "%s", parameter->initial_text);
    }
}

const char *settings_text(const struct settings *settings, int slot)
{
    const struct parameter *parameter = parameter_of_slot(slot);
    if (holds_live_text(parameter))
        return settings->live_texts[slot];
    return settings->config_texts[slot] ? settings->config_texts[slot] : parameter->initial_text;
}

struct range settings_range(const struct settings *settings, int min_slot, int max_slot)
{
    const float a = settings->numbers[min_slot], b = settings->numbers[max_slot];
    return (struct range){MIN(a, b), MAX(a, b)};
}

uint32_t settings_seed(const struct settings *settings, int slot)
{
    const int own = settings_integer(settings, slot);
    return (uint32_t)(own ? own : settings_integer(settings, PARAM_SEED_WORLD));
}

int settings_find(const struct settings *settings, enum scope scope, const char *name)
{
    for (int member = 0; *name && member < scope_capacity(scope); member++)
        if (strcasecmp(settings->names[scope][member], name) == 0)
            return member;
    return -1;
}

int settings_list(const struct settings *settings, enum scope scope, int members[MEMBERS_MAX])
{
    const char(*names)[NAME_SIZE] = settings->names[scope];
    int count = 0;
    for (int member = 0; member < scope_capacity(scope); member++) {
        if (!*names[member])
            continue;
        int at = count++;
        for (; at && strcmp(names[members[at - 1]], names[member]) > 0; at--)
            members[at] = members[at - 1];
        members[at] = member;
    }
    return count;
}

bool settings_has_slot(const struct settings *settings, int slot)
{
    const struct parameter *parameter = parameter_of_slot(slot);
    return parameter->scope == SCOPE_WORLD ||
           settings_has(settings, parameter->scope, slot - parameter->slot);
}

void settings_address(const struct settings *settings, int slot, char address[ADDRESS_SIZE])
{
    const struct parameter *parameter = parameter_of_slot(slot);
    if (parameter->scope == SCOPE_WORLD)
        snprintf(address, ADDRESS_SIZE, "%s", parameter->address);
    else
        snprintf(address, ADDRESS_SIZE, "/%s/%s%s", scope_word(parameter->scope),
                 settings->names[parameter->scope][slot - parameter->slot],
                 strrchr(parameter->address, '/'));
}

struct value settings_value(const struct settings *settings, int slot)
{
    struct value value = {.number = settings->numbers[slot]};
    memcpy(value.text, settings->live_texts[slot], LIVE_TEXT_SIZE);
    return value;
}

bool settings_store(struct settings *settings, int slot, const struct value *value)
{
    if (settings->numbers[slot] == value->number &&
        strcmp(settings->live_texts[slot], value->text) == 0)
        return false;
    settings->numbers[slot] = value->number;
    memcpy(settings->live_texts[slot], value->text, LIVE_TEXT_SIZE);
    return true;
}

bool settings_agree(const struct settings *a, const struct settings *b, int slot)
{
    if (parameter_is_text(parameter_of_slot(slot)))
        return strcmp(settings_text(a, slot), settings_text(b, slot)) == 0;
    return a->numbers[slot] == b->numbers[slot];
}

void settings_adopt(struct settings *settings, const struct settings *fresh)
{
    memcpy(settings->names, fresh->names, sizeof settings->names);
    memcpy(settings->config_texts, fresh->config_texts, sizeof settings->config_texts);
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (parameter_of_slot(slot)->when != WHEN_LIVE)
            settings->numbers[slot] = fresh->numbers[slot];
}
