#include "config/config_keys.h"

#include <stdio.h>
#include <string.h>

#include "base/spelling.h"
#include "base/typeset.h"
#include "schema/address.h"
#include "schema/text_forms.h"

static void first_word(const struct parameter *parameter, char word[NAME_SIZE])
{
    snprintf(word, NAME_SIZE, "%.*s", (int)strcspn(parameter->address + 1, "/"),
             parameter->address + 1);
}

static bool parse_world_section(const char *word, struct config_section *section,
                                struct error *error)
{
    struct spelling spelling = spelling_begin(word);
    bool needs_name = false;
    for (int i = 0; i < parameter_count; i++) {
        first_word(&parameters[i], section->name);
        if (strcasecmp(section->name, word) == 0 && parameters[i].scope == SCOPE_WORLD)
            return true;
        needs_name |= strcasecmp(section->name, word) == 0;
        spelling_offer(&spelling, section->name);
    }
    if (needs_name)
        return error_set(error, "[%s] needs a name, as in [%s first]", word, word);
    if (*spelling.nearest)
        return error_set(error, "there is no section [%s]; did you mean %s?", word,
                         spelling.nearest);
    return error_set(
        error, "there is no section [%s]; `terrasongd --no-config --check` prints them all", word);
}

static bool refuse_name(const char *text, struct error *error)
{
    char words[SCOPE_COUNT * (NAME_SIZE + sizeof " or ")] = "";
    for (int scope = SCOPE_WORLD + 1; scope < SCOPE_COUNT; scope++) {
        const size_t used = strlen(words);
        const char *joint = scope == SCOPE_COUNT - 1 ? " or " : ", ";
        snprintf(words + used, sizeof words - used, "%s%s", used ? joint : "", scope_word(scope));
    }
    return error_set(error, "there is no section [%s]; only a %s has a name", text, words);
}

bool config_section_parse(const char *text, struct config_section *section, struct error *error)
{
    char word[INI_WORD_SIZE];
    snprintf(word, sizeof word, "%s", text);
    char *end = word + strcspn(word, " \t/.:");
    *section = (struct config_section){SCOPE_WORLD};
    if (!*word)
        return error_set(error, "a section must come first, as in [terrain] or [pool rain]");
    if (!*end)
        return parse_world_section(word, section, error);
    *end = '\0';
    struct spelling spelling = spelling_begin(word);
    for (section->scope = SCOPE_WORLD + 1; section->scope < SCOPE_COUNT; section->scope++) {
        spelling_offer(&spelling, scope_word(section->scope));
        if (strcasecmp(word, scope_word(section->scope)) != 0)
            continue;
        const char *name = ini_file_value(text_trim(end + 1), COMMENT_AFTER_BLANK, error);
        return name && name_parse(name, section->name, error);
    }
    if (*spelling.nearest)
        return error_set(error, "there is no section [%s]; did you mean %s?", text,
                         spelling.nearest);
    return refuse_name(text, error);
}

/* `start` is the section's part of a row's address, as "/terrain/" or "/pool/NAME/". */
static void explain_key(const char *start, const char *key, struct error *error)
{
    const size_t length = strlen(start);
    struct spelling spelling = spelling_begin(key);
    char known[sizeof error->text / 2] = "";
    for (int i = 0; i < parameter_count; i++) {
        const char *rest = parameters[i].address + length;
        if (strncmp(parameters[i].address, start, length) != 0 || strchr(rest, '/'))
            continue;
        spelling_offer(&spelling, rest);
        const size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", used ? ", " : "", rest);
    }
    if (*spelling.nearest)
        error_set(error, "this section has no key \"%s\"; did you mean %s?", key, spelling.nearest);
    else
        error_set(error, "this section has no key \"%s\"; it has %s%s", key, known,
                  strcmp(start, "/scene/NAME/") == 0 ? ", and addresses such as /terrain/speed"
                                                     : "");
}

static int scene_slot(const struct settings *settings, const char *key, struct error *error)
{
    char address[INI_WORD_SIZE + 1];
    snprintf(address, sizeof address, "/%s", *key == '/' ? key + 1 : key);
    for (char *dot = address; (dot = strchr(dot, '.'));)
        *dot = '/';
    const int slot = address_slot(settings, address);
    if (slot < 0)
        address_explain(settings, address, error);
    else if (parameter_of_slot(slot)->when == WHEN_LIVE)
        return slot;
    else
        error_set(
            error,
            "%s cannot change while running, so no scene can hold it; give it in its own section",
            address);
    return -1;
}

int config_key_slot(const struct settings *settings, const struct config_section *section,
                    const char *key, bool *in_scene, struct error *error)
{
    *in_scene = section->scope == SCOPE_SCENE && strpbrk(key, "/.");
    if (*in_scene)
        return scene_slot(settings, key, error);
    char start[ADDRESS_SIZE], address[2 * ADDRESS_SIZE];
    if (section->scope == SCOPE_WORLD)
        snprintf(start, sizeof start, "/%s/", section->name);
    else
        snprintf(start, sizeof start, "/%s/NAME/", scope_word(section->scope));
    address_of_member(start, section->name, address);
    snprintf(address + strlen(address), ADDRESS_SIZE, "%s", key);
    const int slot = address_slot(settings, address);
    if (slot < 0)
        explain_key(start, key, error);
    return slot;
}

enum ini_comments config_comments_of(const struct parameter *parameter)
{
    if (parameter->type == TYPE_COLOURS || parameter->slot == PARAM_BIND_DO)
        return COMMENT_UNLESS_COLOUR;
    return parameter_is_text(parameter) ? COMMENT_AFTER_BLANK : COMMENT_ANYWHERE;
}

/* An index that the former config gave to another name is the last resort, since commands for that
 * one may still be on their way. */
int config_pick_member(const struct settings *settings, const struct settings *former,
                       enum scope scope, const char *name)
{
    const int kept = former ? settings_find(former, scope, name) : -1;
    int last_resort = -1;
    if (kept >= 0 && !settings_has(settings, scope, kept))
        return kept;
    for (int member = 0; member < scope_capacity(scope); member++) {
        if (settings_has(settings, scope, member))
            continue;
        if (!former || !settings_has(former, scope, member))
            return member;
        last_resort = member;
    }
    return last_resort;
}
