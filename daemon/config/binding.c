#include "config/binding.h"

#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "base/tokens.h"
#include "base/typeset.h"
#include "net/log_line.h"
#include "schema/address.h"
#include "schema/text_forms.h"
#include "schema/validator.h"

#define BLANKS " \t"

/* The first slash may be left out. False at the end of the list. */
static bool next_address(const char **list, char address[ADDRESS_SIZE])
{
    const char *item;
    const size_t length = list_next(list, BLANKS ",", &item);
    snprintf(address, ADDRESS_SIZE, "%s%.*s", *item == '/' ? "" : "/", (int)length, item);
    return length > 0;
}

static bool add_target(struct binding *binding, const struct settings *settings, const char *text,
                       struct error *error)
{
    const struct address address = address_split(text);
    const int slot = address_slot(settings, text);
    if (address_command(&address) >= 0)
        return error_set(error, "%s is a command, not a parameter; write do = %s", text, text);
    if (slot < 0)
        return address_explain(settings, text, error);
    const struct parameter *parameter = parameter_of_slot(slot);
    if (parameter->when != WHEN_LIVE)
        return error_set(error, "%s cannot change while running; give it in its own section", text);
    if (parameter_is_text(parameter) && parameter->type != TYPE_COLOURS)
        return error_set(error, "%s takes text, which no fader gives; write do = %s and the text",
                         text, text);
    if (binding->target_count == BIND_TARGETS_MAX)
        return error_set(error, "%s is one too many; at most %d addresses fit", text,
                         BIND_TARGETS_MAX);
    binding->targets[binding->target_count++] = (struct bind_target){
        .slot = slot, .ends = {.start = parameter->min, .end = parameter_max(parameter)}};
    return true;
}

static bool read_targets(struct binding *binding, const struct settings *settings, const char *list,
                         struct error *error)
{
    for (char address[ADDRESS_SIZE]; next_address(&list, address);)
        if (!add_target(binding, settings, address, error))
            return false;
    return true;
}

/* Returns how many words there are, and copies the first `most`, less a comma after each. */
static int split_ends(const char *list, char (*words)[LIVE_TEXT_SIZE], int most)
{
    const char *item;
    int count = 0;
    for (size_t length; (length = list_next(&list, BLANKS, &item)); count++) {
        if (item[length - 1] == ',')
            length--;
        if (count < most)
            snprintf(words[count], LIVE_TEXT_SIZE, "%.*s", (int)length, item);
    }
    return count;
}

static bool read_end(int slot, const char *word, double *end, struct error *error)
{
    const struct parameter *parameter = parameter_of_slot(slot);
    float number;
    if (parameter->type == TYPE_COLOURS)
        return error_set(error, "%s is a colour, which has no range; take it out",
                         parameter->address);
    if (!validate_text(parameter, word, REFUSE_OUT_OF_RANGE, &number, error))
        return error_locate(error, "%s", parameter->address);
    *end = number;
    return true;
}

static bool read_range(struct binding *binding, const char *text, struct error *error)
{
    char words[2 * BIND_TARGETS_MAX][LIVE_TEXT_SIZE];
    const int count = split_ends(text, words, COUNT_OF(words));
    if (!count)
        return true;
    if (!binding->target_count)
        return error_set(error, "only a binding with `to` has a range; take it out");
    if (count != 2 && count != 2 * binding->target_count)
        return error_set(error,
                         "\"%.80s\" will not do; give two values, as in 0 50, or two for "
                         "each address",
                         text);
    for (int i = 0; i < binding->target_count; i++) {
        struct bind_target *target = &binding->targets[i];
        const int first = count == 2 ? 0 : 2 * i;
        if (!read_end(target->slot, words[first], &target->ends.start, error) ||
            !read_end(target->slot, words[first + 1], &target->ends.end, error))
            return false;
    }
    return true;
}

static bool read_source_range(struct binding *binding, const char *text, struct error *error)
{
    char words[2][LIVE_TEXT_SIZE];
    struct ends *ends = &binding->source_ends;
    if (split_ends(text, words, COUNT_OF(words)) != 2 || !number_parse(words[0], &ends->start) ||
        !number_parse(words[1], &ends->end) || !isnormal(ends->end - ends->start))
        return error_set(error, "\"%.80s\" will not do; give two different numbers, as in 0 127",
                         text);
    return !bind_source_is_midi(&binding->source) || (ends->start == 0 && ends->end == 1) ||
           error_set(error, "a MIDI control's range is known; take this out");
}

/* As `token_next`, but a # starts a colour. */
static bool next_word(char **line, struct token *word, struct error *error)
{
    *line += blanks_length(*line);
    char *start = *line;
    const bool is_colour = *start == '#';
    if (is_colour)
        *start = '_';
    const bool good = token_next(line, word, error);
    if (is_colour)
        *start = '#';
    return good;
}

bool binding_command(const struct binding *binding, char words[BIND_COMMAND_SIZE],
                     struct message *message, struct error *error)
{
    struct token word, types = {0};
    char address[ADDRESS_SIZE];
    memcpy(words, binding->command, BIND_COMMAND_SIZE);
    if (!next_word(&words, &word, error) ||
        (binding->command_is_typed && !next_word(&words, &types, error)))
        return false;
    const char *first = word.text ? word.text : "", *type = types.text ? types.text : "";
    next_address(&first, address);
    message_init(message, address);
    if (binding->command_is_typed && (!*type || strspn(type, "ihfdsS") != strlen(type)))
        return error_set(error, "the types are missing");
    while (next_word(&words, &word, error)) {
        if (!word.text)
            return !*type || error_set(error, "a value is missing");
        if (!binding->command_is_typed)
            message_add_text(message, word.text);
        else if (!*type)
            return error_set(error, "a type is missing");
        else if (!log_line_add_argument(message, *type++, word.text, error))
            return false;
    }
    return false;
}

_Static_assert(BIND_COMMAND_SIZE / 2 <= ARGUMENTS_MAX, "a message holds every word of a command");

static bool check_command(const struct binding *binding, const struct settings *settings,
                          struct error *error)
{
    char words[BIND_COMMAND_SIZE];
    struct message message;
    struct command command = {0};
    if (!binding_command(binding, words, &message, error))
        return false;
    const enum verdict verdict = validate_written(settings, &message, &command, error);
    if (verdict == VERDICT_IGNORED)
        return error_set(error, "%s ignores a 0, as from a button let go; leave it out",
                         message.address);
    if (verdict != VERDICT_ACCEPTED)
        return false;
    return !command_is_midi(command.id) ||
           error_set(error, "%s would only fire another binding; give that one's command",
                     message.address);
}

static bool read_command(struct binding *binding, const struct settings *settings, const char *text,
                         struct error *error)
{
    if (strlen(text) >= BIND_COMMAND_SIZE)
        return error_set(error, "\"%.40s...\" is too long; at most %d bytes fit", text,
                         BIND_COMMAND_SIZE - 1);
    snprintf(binding->command, sizeof binding->command, "%s", text);
    binding->command_is_typed = true;
    if (!*text || check_command(binding, settings, error))
        return true;
    binding->command_is_typed = false;
    return check_command(binding, settings, error);
}

/* Mixing desks also send addresses under /input, so only those that could be ours are checked. */
static bool check_input_source(const struct bind_source *source, const struct settings *settings,
                               struct error *error)
{
    const struct address address = address_split(source->address);
    if (address.scope != SCOPE_INPUT)
        return true;
    const bool is_configured = settings_find(settings, SCOPE_INPUT, address.name) >= 0;
    if (source->kind == SOURCE_EVENT)
        return is_configured || address_explain_member(settings, SCOPE_INPUT, address.name, error);
    return !is_configured ||
           error_set(error, "there is no event %s; an input has onset, kick, snare and hat",
                     source->address);
}

bool binding_of_section(struct binding *binding, const struct settings *settings, int member,
                        int *slot, struct error *error)
{
    *binding = (struct binding){.member = member,
                                .picks_up = settings_integer(settings, PARAM_BIND_PICKUP + member)};
    *slot = PARAM_BIND_FROM + member;
    if (!bind_source_parse(settings_text(settings, *slot), &binding->source, error) ||
        !check_input_source(&binding->source, settings, error))
        return error_locate(error, "from");
    *slot = PARAM_BIND_TO + member;
    if (!read_targets(binding, settings, settings_text(settings, *slot), error))
        return error_locate(error, "to");
    *slot = PARAM_BIND_DO + member;
    if (!read_command(binding, settings, settings_text(settings, *slot), error))
        return error_locate(error, "do");
    if (!binding->target_count && !*binding->command)
        return error_set(error, "the binding does nothing; give it `to` and a parameter, or `do` "
                                "and a command");
    *slot = PARAM_BIND_RANGE + member;
    if (!read_range(binding, settings_text(settings, *slot), error))
        return error_locate(error, "range");
    *slot = PARAM_BIND_FROM_RANGE + member;
    return read_source_range(binding, settings_text(settings, *slot), error) ||
           error_locate(error, "from_range");
}

bool binding_check_sections(const struct settings *settings, int *slot, struct error *error)
{
    struct binding binding;
    for (int member = 0; member < BINDS_MAX; member++)
        if (settings_has(settings, SCOPE_BIND, member) &&
            !binding_of_section(&binding, settings, member, slot, error))
            return false;
    return true;
}

/* A misspelt address counts as a parameter's, so that it is explained as one. */
static bool lists_parameters(const char *action)
{
    char text[ADDRESS_SIZE];
    next_address(&action, text);
    const struct address first = address_split(text);
    action += strspn(action, BLANKS ",");
    return address_command(&first) < 0 && (!*action || *action == '/');
}

bool binding_of_action(struct binding *binding, const struct settings *settings, const char *action,
                       struct error *error)
{
    *binding = (struct binding){.member = BIND_LEARNED, .source_ends = {.start = 0, .end = 1}};
    if (!lists_parameters(action))
        return read_command(binding, settings, action, error);
    return read_targets(binding, settings, action, error) &&
           (binding->target_count || error_set(error, "name a parameter or a command"));
}

bool binding_sections_take(const struct settings *settings, const char *address)
{
    struct bind_source came = {.kind = SOURCE_OSC}, wanted;
    struct error ignored;
    address_fold(address, came.address);
    for (int member = 0; member < BINDS_MAX; member++) {
        const char *from = settings_text(settings, PARAM_BIND_FROM + member);
        /* To parse is slow, and a script may have a million lines. */
        if (settings_has(settings, SCOPE_BIND, member) && strcasestr(from, came.address) &&
            bind_source_parse(from, &wanted, &ignored) && bind_source_matches(&wanted, &came))
            return true;
    }
    return false;
}
