#include "schema/validator.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/decimal.h"
#include "base/numbers.h"
#include "base/typeset.h"
#include "base/utf8.h"
#include "schema/address.h"
#include "schema/colour_arguments.h"
#include "schema/filter.h"
#include "schema/pattern.h"
#include "schema/text_forms.h"

enum { DESCRIPTION_SIZE = 256, LOWEST_REPLY_PORT = 1024 };

/* By the slot of member 0. They are kept apart from the rows, which some of them read. */
static text_check *const text_checks[SLOT_COUNT] = {
#define TEXT(scope, id, address, initial, check, ...) [PARAM_##id] = (check),
#include "schema/table/all.def"
};

static void describe_choices(const struct parameter *parameter, char *text, size_t size)
{
    char name[NAME_SIZE];
    size_t used = 0;
    for (int i = 0; used < size && parameter_choice_name(parameter, i, name); i++) {
        const char *joint = i < (int)parameter->max ? ", " : " or ";
        used += (size_t)snprintf(text + used, size - used, "%s%s", i ? joint : "", name);
    }
}

static void describe_range(const struct parameter *parameter, char *text, size_t size)
{
    char min[DECIMAL_SIZE], max[DECIMAL_SIZE];
    decimal_of_float(parameter->min, min);
    decimal_of_float(parameter->max, max);
    snprintf(text, size, "a %snumber from %s to %s%s%s",
             parameter->type == TYPE_INTEGER ? "whole " : "", min, max, *parameter->unit ? " " : "",
             parameter->unit);
}

/* What a parameter takes, as in "a number from 0 to 100 m/s". */
static void describe(const struct parameter *parameter, char *text, size_t size)
{
    if (parameter->type == TYPE_CHOICE)
        describe_choices(parameter, text, size);
    else if (parameter->type == TYPE_SWITCH)
        snprintf(text, size, "on or off");
    else if (parameter->type == TYPE_COLOURS && parameter->min == parameter->max)
        snprintf(text, size, "%g colour%s as #rrggbb", parameter->max,
                 parameter->max > 1 ? "s" : "");
    else if (parameter->type == TYPE_COLOURS)
        snprintf(text, size, "%g to %g colours as #rrggbb", parameter->min, parameter->max);
    else if (parameter_is_text(parameter))
        snprintf(text, size, parameter->type == TYPE_PATH ? "a path" : "text");
    else
        describe_range(parameter, text, size);
}

static bool refuse_text(const struct parameter *parameter, const char *text, const char *fault,
                        struct error *error)
{
    char accepted[DESCRIPTION_SIZE];
    describe(parameter, accepted, sizeof accepted);
    return error_set(error, "\"%.100s\" %s; give %s", text, fault, accepted);
}

static bool read_word(const struct parameter *parameter, const char *text, double *number)
{
    static const char *const switches[] = {"off", "on", "no", "yes", "false", "true"};
    char name[NAME_SIZE];
    for (int i = 0; parameter->type == TYPE_SWITCH && i < COUNT_OF(switches); i++)
        if (strcasecmp(text, switches[i]) == 0) {
            *number = i % 2;
            return true;
        }
    for (int i = 0; parameter->type == TYPE_CHOICE && parameter_choice_name(parameter, i, name);
         i++)
        if (strcasecmp(text, name) == 0) {
            *number = i;
            return true;
        }
    return false;
}

/* A number, which may carry the parameter's own unit. */
static bool read_number(const struct parameter *parameter, const char *text, double *number)
{
    char bare[LIVE_TEXT_SIZE];
    if (!typeset_fold(bare, sizeof bare, text))
        return false;
    const size_t length = strlen(bare), unit_length = strlen(parameter->unit);
    if (length > unit_length && strcasecmp(bare + length - unit_length, parameter->unit) == 0)
        bare[length - unit_length] = '\0';
    return number_parse(text_trim(bare), number);
}

static float fit(const struct parameter *parameter, double number)
{
    if (parameter->type != TYPE_NUMBER)
        number = round(number);
    /* Adding zero turns -0 into 0. */
    return (float)CLAMP(number, parameter->min, parameter_max(parameter)) + 0.0f;
}

/* Only ASCII's, and a tab is none: a file's name may be in any encoding. */
static bool has_control_character(const char *text)
{
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        if (*byte < 0x80 && *byte != '\t' && utf8_is_control(*byte))
            return true;
    return false;
}

static bool check_text(const struct parameter *parameter, const char *text, struct error *error)
{
    const int size = parameter->when == WHEN_LIVE ? LIVE_TEXT_SIZE : CONFIG_TEXT_SIZE;
    if (strlen(text) >= (size_t)size)
        return error_set(error, "\"%.40s...\" is too long; at most %d bytes fit", text, size - 1);
    if (has_control_character(text))
        return error_set(error, "\"%.100s\" holds a control character; take it out", text);
    if (parameter->type == TYPE_COLOURS && *text &&
        colours_parse(text, NULL, (int)parameter->max) < MAX(1, (int)parameter->min))
        return refuse_text(parameter, text, "will not do", error);
    text_check *const check = text_checks[parameter->slot];
    return !check || check(text, error);
}

static const char *fault_of_unreadable(const char *text)
{
    if (has_comma_in_number(text))
        return "has a comma, which could mean two things: write decimals with a point, and "
               "thousands with nothing";
    return *text ? "will not do" : "is empty";
}

static bool check_built(const struct parameter *parameter, float number, struct error *error)
{
#ifdef HAVE_LINK
    const bool has_link = true;
#else
    const bool has_link = false;
#endif
    const bool needs_link =
        (parameter->slot == PARAM_CLOCK_SOURCE && number == CLOCK_SOURCE_LINK) ||
        (parameter->slot == PARAM_CLOCK_SEND_LINK && number > 0);
    if (needs_link && !has_link)
        return error_set(
            error, "this build has no Ableton Link; install ableton-link-dev and build again");
    return true;
}

bool validate_text(const struct parameter *parameter, const char *text, enum strictness strictness,
                   float *number, struct error *error)
{
    double exact = 0;
    *number = 0;
    if (parameter_is_text(parameter))
        return check_text(parameter, text, error);
    if (!read_word(parameter, text, &exact) && !read_number(parameter, text, &exact))
        return refuse_text(parameter, text, fault_of_unreadable(text), error);
    *number = fit(parameter, exact);
    if (strictness == REFUSE_OUT_OF_RANGE && (fabs(exact) > 1e30 || *number != (float)exact))
        return refuse_text(parameter, text,
                           parameter->type == TYPE_CHOICE || *number == round(exact)
                               ? "will not do"
                               : "is out of range",
                           error);
    return check_built(parameter, *number, error);
}

bool validate_value(const struct parameter *parameter, const struct argument *argument,
                    struct value *value, struct error *error)
{
    *value = (struct value){0};
    if (argument->text) {
        if (!validate_text(parameter, argument->text, CLAMP_TO_RANGE, &value->number, error))
            return false;
        if (parameter_is_text(parameter))
            snprintf(value->text, sizeof value->text, "%s", argument->text);
        return true;
    }
    if (parameter_is_text(parameter))
        return error_set(error, "%g is a number; give text", argument->number);
    if (!isfinite(argument->number))
        return error_set(error, "%g is not a finite number", argument->number);
    value->number = fit(parameter, argument->number);
    return check_built(parameter, value->number, error);
}

static bool require_live(const struct parameter *parameter, struct error *error)
{
    return parameter->when == WHEN_LIVE ||
           error_set(error, "this is set in the config or with --set, and takes a %s",
                     parameter->when == WHEN_START ? "restart" : "reload");
}

bool validate_set(int slot, const struct message *message, struct command *command,
                  struct error *error)
{
    const struct parameter *parameter = parameter_of_slot(slot);
    if (!require_live(parameter, error))
        return false;
    if (!message->count) {
        char accepted[DESCRIPTION_SIZE];
        describe(parameter, accepted, sizeof accepted);
        return error_set(error, "the value is missing; give %s", accepted);
    }
    command->id = COMMAND_SET;
    command->slot = slot;
    if (parameter->type == TYPE_COLOURS) {
        char text[CONFIG_TEXT_SIZE];
        return colour_arguments_join(message, text, error) &&
               validate_value(parameter, &(struct argument){.text = text}, &command->value, error);
    }
    /* Text leads, so that a choice can be sent back as it came: name, then index. */
    const int chosen = message->arguments[0].text ? 0 : message->count - 1;
    return validate_value(parameter, &message->arguments[chosen], &command->value, error);
}

int validate_pattern(const struct settings *settings, const struct message *message,
                     int slots[SLOT_COUNT], struct error *error)
{
    const int matched = pattern_match_slots(settings, message->address, slots);
    struct command command;
    int taken = 0;
    error_set(error, "%s matches no live parameter; wildcards never reach a command",
              message->address);
    for (int i = 0; i < matched; i++)
        if (validate_set(slots[i], message, &command, error))
            slots[taken++] = slots[i];
    return taken;
}

static bool refuse_arguments(const struct command_row *row, const char *fault, struct error *error)
{
    char usage[DESCRIPTION_SIZE] = " nothing";
    size_t used = 0;
    for (const struct command_argument *wanted = row->arguments; wanted->kind; wanted++)
        used += (size_t)snprintf(usage + used, sizeof usage - used,
                                 wanted->optional ? " [%c %s]" : " %c %s",
                                 command_argument_type(wanted), wanted->name);
    return error_set(error, "%s; it takes%s", fault, usage);
}

static bool take_number(const struct command_argument *wanted, const struct argument *given,
                        double *number, struct error *error)
{
    *number = given->number;
    if (given->text && !number_parse(given->text, number))
        return error_set(error, "%s must be a number, not \"%.80s\"", wanted->name, given->text);
    if (!isfinite(*number))
        return error_set(error, "%s must be finite, not %g", wanted->name, *number);
    if (wanted->kind != ARGUMENT_NUMBER)
        *number = round(*number);
    *number = CLAMP(*number, wanted->min, wanted->max);
    return true;
}

static bool take_free_text(const char *text, char taken[LIVE_TEXT_SIZE], struct error *error)
{
    if (strlen(text) >= LIVE_TEXT_SIZE)
        return error_set(error, "\"%.40s...\" is too long; at most %d bytes fit", text,
                         LIVE_TEXT_SIZE - 1);
    snprintf(taken, LIVE_TEXT_SIZE, "%s", text);
    return !has_control_character(text) ||
           error_set(error, "\"%.100s\" holds a control character; take it out", text);
}

static bool take_text(const struct settings *settings, const struct command_argument *wanted,
                      const struct argument *given, struct command *command, struct error *error)
{
    if (!given->text)
        return error_set(error, "%s must be text, not %g", wanted->name, given->number);
    if (wanted->kind == ARGUMENT_NAME)
        return name_parse(given->text, command->value.text, error);
    if (wanted->kind == ARGUMENT_TEXT)
        return take_free_text(given->text, command->value.text, error);
    if (wanted->kind == ARGUMENT_SOURCE)
        return take_free_text(given->text, command->source, error);
    if (wanted->kind == ARGUMENT_PREFIXES)
        return check_filter(given->text, error);
    command->slot = address_slot(settings, given->text);
    return true;
}

static bool check_glide(int slot, struct error *error)
{
    const struct parameter *parameter = parameter_of_slot(slot);
    if (parameter->type != TYPE_NUMBER && parameter->type != TYPE_INTEGER)
        return error_set(error, "%s is not numeric; set it at its own address", parameter->address);
    return require_live(parameter, error);
}

static bool check_seed_part(const struct settings *settings, struct command *command,
                            struct error *error)
{
    char address[ADDRESS_SIZE];
    snprintf(address, sizeof address, "/seed/%s", command->value.text);
    command->slot = address_slot(settings, address);
    return command->slot >= 0 ||
           error_set(error,
                     "\"%s\" has no seed; give world, terrain, biomes, palette, spawns, pools, "
                     "birds, scenes or weather",
                     command->value.text);
}

/* What a command's row cannot say of its arguments. */
static bool check_meaning(const struct settings *settings, struct command *command,
                          struct error *error)
{
    if (command->id == COMMAND_GLIDE)
        return check_glide(command->slot, error);
    if (command->id == COMMAND_SEED_RENEW)
        return check_seed_part(settings, command, error);
    return command->id != COMMAND_SCENE_LOAD ||
           settings_find(settings, SCOPE_SCENE, command->value.text) >= 0 ||
           address_explain_member(settings, SCOPE_SCENE, command->value.text, error);
}

static enum verdict take_arguments(const struct settings *settings, const struct message *message,
                                   struct command *command, struct error *error)
{
    const struct command_row *row = &command_rows[command->id];
    const struct command_argument *wanted = row->arguments;
    for (int i = 0; i < message->count; i++) {
        const struct argument *given = &message->arguments[i];
        bool good;
        if (wanted->kind == ARGUMENT_END)
            good = refuse_arguments(row, "too many arguments", error);
        else if (command_argument_type(wanted) == 's')
            good = take_text(settings, wanted, given, command, error);
        else
            good = take_number(wanted, given, &command->numbers[i], error);
        if (!good)
            return VERDICT_REFUSED;
        if (wanted->kind == ARGUMENT_PORT && command->numbers[i] >= LOWEST_REPLY_PORT)
            command->peer.port = (uint16_t)command->numbers[i];
        if (wanted->kind != ARGUMENT_PREFIXES)
            wanted++;
    }
    command->given = message->count;
    if (wanted->kind && !wanted->optional) {
        refuse_arguments(row, "too few arguments", error);
        return VERDICT_REFUSED;
    }
    if (command->slot < 0) {
        error_set(error, "there is no such parameter");
        return VERDICT_UNKNOWN;
    }
    return check_meaning(settings, command, error) ? VERDICT_ACCEPTED : VERDICT_REFUSED;
}

/* A button's number may come as text. */
static bool read_button(const struct message *message, double *number)
{
    if (message->count != 1)
        return false;
    const struct argument *argument = &message->arguments[0];
    *number = argument->number;
    return argument->text ? number_parse(argument->text, number) : isfinite(*number);
}

static enum verdict take_command(const struct settings *settings, const struct message *message,
                                 struct command *command, struct error *error)
{
    double number;
    if (!command_rows[command->id].arguments[0].kind && read_button(message, &number))
        return number != 0 ? VERDICT_ACCEPTED : VERDICT_IGNORED;
    return take_arguments(settings, message, command, error);
}

enum verdict validate_message(const struct settings *settings, const struct message *message,
                              struct command *command, struct error *error)
{
    const struct address address = address_split(message->address);
    const int member = address.scope ? settings_find(settings, address.scope, address.name) : 0;
    *command = (struct command){.peer = command->peer, .member = member};
    const struct parameter *parameter = address_parameter(&address);
    if (parameter && member >= 0)
        return validate_set(parameter->slot + member, message, command, error) ? VERDICT_ACCEPTED
                                                                               : VERDICT_REFUSED;
    const int id = address_command(&address);
    if (id >= 0 && member >= 0) {
        command->id = id;
        return take_command(settings, message, command, error);
    }
    error_set(error, "there is no such address");
    return VERDICT_UNKNOWN;
}

void validate_explain(const struct settings *settings, const struct message *message,
                      const struct command *command, struct error *error)
{
    address_explain(settings, command->slot < 0 ? message->arguments[0].text : message->address,
                    error);
}

enum verdict validate_written(const struct settings *settings, const struct message *message,
                              struct command *command, struct error *error)
{
    if (pattern_has_wildcards(message->address)) {
        int slots[SLOT_COUNT];
        command->id = COMMAND_SET;
        return validate_pattern(settings, message, slots, error) > 0 ? VERDICT_ACCEPTED
                                                                     : VERDICT_REFUSED;
    }
    const enum verdict verdict = validate_message(settings, message, command, error);
    if (verdict == VERDICT_UNKNOWN)
        validate_explain(settings, message, command, error);
    else if (verdict == VERDICT_REFUSED)
        error_locate(error, "%s", message->address);
    return verdict;
}
