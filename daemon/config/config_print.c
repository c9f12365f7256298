/* Writes a config out again, for --check. */
#include <ctype.h>
#include <string.h>

#include "base/decimal.h"
#include "config/config.h"

static void print_text(const char *text, FILE *out)
{
    bool plain = *text != '\0';
    for (const char *letter = text; *letter; letter++)
        plain &= isalnum((unsigned char)*letter) || strchr("/._-", *letter);
    if (plain)
        fprintf(out, "%s\n", text);
    else if (strchr(text, '"'))
        fprintf(out, "'%s'\n", text);
    else
        fprintf(out, "\"%s\"\n", text);
}

static void print_key(const char *key, const struct parameter *parameter, float number,
                      const char *text, FILE *out)
{
    char word[NAME_SIZE];
    if (parameter->type == TYPE_CHOICE)
        parameter_choice_name(parameter, (int)number, word);
    else if (parameter->type == TYPE_SWITCH)
        snprintf(word, sizeof word, number != 0 ? "on" : "off");
    else
        decimal_of_float(number, word);
    fprintf(out, "%s = ", key);
    print_text(parameter_is_text(parameter) ? text : word, out);
}

static void print_slot(const struct config *config, int slot, FILE *out)
{
    const struct parameter *parameter = parameter_of_slot(slot);
    if (slot == PARAM_SEED_WORLD && !config->lines[slot])
        fputs("# world: a fresh one at each start\n", out);
    else
        print_key(strrchr(parameter->address, '/') + 1, parameter,
                  settings_number(&config->settings, slot),
                  parameter_is_text(parameter) ? settings_text(&config->settings, slot) : "", out);
}

static bool same_section(const struct parameter *a, const struct parameter *b)
{
    return a->scope == b->scope &&
           strncmp(a->address, b->address, strcspn(a->address + 1, "/") + 2) == 0;
}

static void print_section(const struct config *config, const struct parameter *first, int member,
                          FILE *out)
{
    const char *name = config->settings.names[first->scope][member];
    fprintf(out, "\n[%.*s%s%s]\n", (int)strcspn(first->address + 1, "/"), first->address + 1,
            *name ? " " : "", name);
    for (const struct parameter *row = first; row < parameters + parameter_count; row++)
        if (same_section(first, row))
            print_slot(config, row->slot + member, out);
    for (int i = 0; first->scope == SCOPE_SCENE && i < config->scenes[member].count; i++) {
        const struct scene_value *held = &config->scenes[member].values[i];
        char address[ADDRESS_SIZE];
        settings_address(&config->settings, held->slot, address);
        print_key(address, parameter_of_slot(held->slot), held->value.number, held->value.text,
                  out);
    }
}

void config_print(const struct config *config, FILE *out)
{
    fputs("# Every setting in force.\n", out);
    for (const struct parameter *row = parameters; row < parameters + parameter_count; row++) {
        const struct parameter *first = parameters;
        while (!same_section(first, row))
            first++;
        if (first != row)
            continue;
        int members[MEMBERS_MAX] = {0}, count = MEMBERS_OF_WORLD;
        if (row->scope != SCOPE_WORLD)
            count = settings_list(&config->settings, row->scope, members);
        for (int i = 0; i < count; i++)
            print_section(config, row, members[i], out);
    }
}
