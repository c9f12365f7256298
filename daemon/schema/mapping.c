#include "schema/mapping.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "base/typeset.h"
#include "schema/address.h"
#include "schema/filter.h"
#include "schema/sent.h"
#include "schema/text_forms.h"

#define NUMBER_MAX 1e30
#define POWER_MIN 0.01
#define POWER_MAX 100.0

/* OSC's own rule, which is wider than ours: other tools choose these addresses. */
static bool is_osc_address(const char *text)
{
    for (const char *letter = text; *letter; letter++)
        if (!isgraph((unsigned char)*letter) || strchr("#*,?[]{}", *letter))
            return false;
    return text[0] == '/' && text[1];
}

static bool take_word(const char **text, char word[ADDRESS_SIZE])
{
    const char *start;
    const size_t length = list_next(text, " \t", &start);
    snprintf(word, ADDRESS_SIZE, "%.*s", (int)length, start);
    return length > 0 && length < ADDRESS_SIZE;
}

static bool take_number(const char **text, double *number)
{
    char word[ADDRESS_SIZE];
    return take_word(text, word) && number_parse(word, number) && fabs(*number) < NUMBER_MAX;
}

static const char *skip_blanks(const char *text)
{
    return text + blanks_length(text);
}

static bool refuse_form(struct error *error)
{
    return error_set(error,
                     "write FROM TO, or FROM TO IN_LOW IN_HIGH OUT_LOW OUT_HIGH [POWER] with "
                     "decimal points, as in /audio/level /dimmer 0 1 0 255, or FROM TO = "
                     "and constants");
}

static bool parse_scale(struct mapping_rule *rule, const char *text, struct error *error)
{
    rule->kind = MAPPING_SCALES;
    rule->power = 1;
    if (!take_number(&text, &rule->in_low) || !take_number(&text, &rule->in_high) ||
        !take_number(&text, &rule->out_low) || !take_number(&text, &rule->out_high) ||
        rule->in_low == rule->in_high)
        return refuse_form(error);
    if (*skip_blanks(text) && (!take_number(&text, &rule->power) || *skip_blanks(text)))
        return refuse_form(error);
    return (rule->power >= POWER_MIN && rule->power <= POWER_MAX) ||
           error_set(error, "give a POWER from %g to %g; 1 is a straight line", POWER_MIN,
                     POWER_MAX);
}

/* A number with neither a point nor an exponent is an integer. */
static bool type_constant(struct mapping_constant *constant, const char *word, struct error *error)
{
    if (!number_parse(word, &constant->number))
        return true;
    constant->type = strpbrk(word, ".eE") ? 'f' : 'i';
    return fabs(constant->number) <= (constant->type == 'i' ? INT32_MAX : NUMBER_MAX) ||
           error_set(error, "%.40s is too large for OSC; put it in quotes to send it as text",
                     word);
}

static bool parse_constants(struct mapping_rule *rule, const char *text, struct error *error)
{
    int used = 0;
    rule->kind = MAPPING_SENDS_CONSTANTS;
    while (*(text = skip_blanks(text))) {
        const bool quoted = *text == '"';
        if (quoted)
            text++;
        const int length = (int)(quoted ? strcspn(text, "\"") : word_length(text));
        if (quoted && !text[length])
            return error_set(error, "close the quote; a constant cannot hold a comma");
        if (rule->constant_count == MAPPING_CONSTANTS_MAX || used + length >= ADDRESS_SIZE)
            return error_set(error, "give at most %d constants, of under %d letters together",
                             MAPPING_CONSTANTS_MAX, ADDRESS_SIZE);
        struct mapping_constant *constant = &rule->constants[rule->constant_count++];
        *constant = (struct mapping_constant){.type = 's', .text_start = used};
        memcpy(rule->texts + used, text, length);
        if (!quoted && !type_constant(constant, rule->texts + used, error))
            return false;
        used += length + 1;
        text += quoted ? length + 1 : length;
    }
    return true;
}

static bool parse_rule(struct mapping_rule *rule, const char *text, struct error *error)
{
    *rule = (struct mapping_rule){.kind = MAPPING_RENAMES};
    if (!take_word(&text, rule->from) || !take_word(&text, rule->to) ||
        !is_osc_address(rule->from) || !is_osc_address(rule->to))
        return refuse_form(error);
    for (char *letter = rule->from; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    text = skip_blanks(text);
    if (*text == '=')
        return parse_constants(rule, text + 1, error);
    return !*text || parse_scale(rule, text, error);
}

static bool is_sent(const char *from)
{
    struct address address = address_split(from);
    if (sent_find(address.row) >= 0 || address_parameter(&address))
        return true;
    char parent[ADDRESS_SIZE];
    snprintf(parent, sizeof parent, "%.*s", (int)(strrchr(from, '/') - from), from);
    address = address_split(parent);
    return sent_find(address.row) >= 0 || address_parameter(&address);
}

bool mapping_parse(struct mapping *mapping, const char *text, struct error *error)
{
    const char *item;
    mapping->count = 0;
    for (size_t length; (length = list_next(&text, ",", &item));) {
        char rule[CONFIG_TEXT_SIZE];
        snprintf(rule, sizeof rule, "%.*s", (int)length, item);
        if (!*skip_blanks(rule))
            continue;
        if (mapping->count == MAPPING_RULES_MAX)
            return error_set(error, "a map holds at most %d rules", MAPPING_RULES_MAX);
        struct error cause;
        if (!parse_rule(&mapping->rules[mapping->count++], rule, &cause))
            return error_set(error, "\"%.200s\" is not a rule; %s", skip_blanks(rule), cause.text);
    }
    for (int i = 0; i < mapping->count; i++)
        if (!is_sent(mapping->rules[i].from))
            return error_set(error,
                             "nothing is sent at %s; a rule starts with an address from the "
                             "reference, or with one of its values, as in /palette/sky/r",
                             mapping->rules[i].from);
    return true;
}

static void add_constants(const struct mapping_rule *rule, struct message *mapped)
{
    for (int i = 0; i < rule->constant_count; i++) {
        const struct mapping_constant *constant = &rule->constants[i];
        if (constant->type == 's')
            message_add_text(mapped, rule->texts + constant->text_start);
        else
            message_add(mapped, constant->type, (struct argument){.number = constant->number});
    }
}

void mapping_apply(const struct mapping_rule *rule, const struct message *message,
                   struct message *mapped)
{
    message_init(mapped, rule->to);
    if (rule->kind == MAPPING_SENDS_CONSTANTS) {
        add_constants(rule, mapped);
        return;
    }
    for (int i = 0; i < message->count; i++) {
        const struct argument *argument = &message->arguments[i];
        if (rule->kind == MAPPING_SCALES && !argument->text) {
            double share = (argument->number - rule->in_low) / (rule->in_high - rule->in_low);
            share = pow(CLAMP(share, 0, 1), rule->power);
            message_add_float(mapped, rule->out_low + share * (rule->out_high - rule->out_low));
        } else {
            message_add(mapped, message->types[i], *argument);
        }
    }
}

bool check_map(const char *text, struct error *error)
{
    struct mapping mapping;
    return mapping_parse(&mapping, text, error);
}

bool check_prefix(const char *text, struct error *error)
{
    const size_t length = strlen(text);
    if (!length || (is_osc_address(text) && length < PREFIX_SIZE && text[length - 1] != '/'))
        return true;
    return error_set(error,
                     "\"%.80s\" is not a prefix; write one like /terrasong, with no / at its "
                     "end, in under %d letters",
                     text, PREFIX_SIZE);
}
