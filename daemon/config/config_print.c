#include "config/config_print.h"

#include <ctype.h>
#include <string.h>

#include "base/decimal.h"

struct printing {
    const struct config *config;
    const struct settings *settings;
    bool is_running;
    FILE *out;
};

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

void config_print_number(const struct parameter *parameter, float number, char word[NAME_SIZE])
{
    if (parameter->type == TYPE_CHOICE)
        parameter_choice_name(parameter, (int)number, word);
    else if (parameter->type == TYPE_SWITCH)
        snprintf(word, NAME_SIZE, number != 0 ? "on" : "off");
    else
        decimal_of_float(number, word);
}

void config_print_key(const char *key, const struct parameter *parameter, float number,
                      const char *text, FILE *out)
{
    char word[NAME_SIZE];
    config_print_number(parameter, number, word);
    fprintf(out, "%s = ", key);
    print_text(parameter_is_text(parameter) ? text : word, out);
}

void config_print_scene_value(const struct settings *settings, int slot, const struct value *value,
                              FILE *out)
{
    char address[ADDRESS_SIZE];
    settings_address(settings, slot, address);
    config_print_key(address, parameter_of_slot(slot), value->number, value->text, out);
}

static void print_slot(const struct printing *printing, int slot)
{
    const struct parameter *parameter = parameter_of_slot(slot);
    const char *text = parameter_is_text(parameter) ? settings_text(printing->settings, slot) : "";
    if (slot == PARAM_SEED_WORLD && !printing->is_running && !printing->config->lines[slot])
        fputs("# world: a fresh one at each start\n", printing->out);
    else if (slot == PARAM_SCENE_FIRST && printing->is_running && *text)
        fprintf(printing->out, "# first = %s would replace these settings at the start\n", text);
    else
        config_print_key(strrchr(parameter->address, '/') + 1, parameter,
                         settings_number(printing->settings, slot), text, printing->out);
}

static bool same_section(const struct parameter *a, const struct parameter *b)
{
    return a->scope == b->scope &&
           strncmp(a->address, b->address, strcspn(a->address + 1, "/") + 2) == 0;
}

static void print_section(const struct printing *printing, const struct parameter *first,
                          int member)
{
    const char *name = printing->settings->names[first->scope][member];
    fprintf(printing->out, "\n[%.*s%s%s]\n", (int)strcspn(first->address + 1, "/"),
            first->address + 1, *name ? " " : "", name);
    for (const struct parameter *row = first; row < parameters + parameter_count; row++)
        if (same_section(first, row))
            print_slot(printing, row->slot + member);
    if (first->scope != SCOPE_SCENE)
        return;
    const struct scene *scene = &printing->config->scenes[member];
    for (int i = 0; i < scene->count; i++)
        config_print_scene_value(printing->settings, scene->values[i].slot, &scene->values[i].value,
                                 printing->out);
}

static void print_sections(const struct printing *printing)
{
    fputs("# Every setting in force.\n", printing->out);
    for (const struct parameter *row = parameters; row < parameters + parameter_count; row++) {
        const struct parameter *first = parameters;
        while (!same_section(first, row))
            first++;
        if (first != row)
            continue;
        int members[MEMBERS_MAX] = {0}, count = MEMBERS_OF_WORLD;
        if (row->scope != SCOPE_WORLD)
            count = settings_list(printing->settings, row->scope, members);
        for (int i = 0; i < count; i++)
            print_section(printing, row, members[i]);
    }
}

void config_print(const struct config *config, FILE *out)
{
    print_sections(&(struct printing){.config = config, .settings = &config->settings, .out = out});
}

void config_print_running(const struct config *config, const struct settings *running, FILE *out)
{
    print_sections(
        &(struct printing){.config = config, .settings = running, .is_running = true, .out = out});
}
