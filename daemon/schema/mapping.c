#include "schema/mapping.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "schema/address.h"
#include "schema/filter.h"
#include "schema/sent.h"
#include "schema/text_forms.h"

enum { RULE_WORDS_MAX = 6 };

/* OSC's own rule, which is wider than ours: other tools choose these addresses. */
static bool is_osc_address(const char *text)
{
    for (const char *letter = text; *letter; letter++)
        if (!isgraph((unsigned char)*letter) || strchr("#*,?[]{}", *letter))
            return false;
    return text[0] == '/' && text[1];
}

static bool parse_rule(struct mapping_rule *rule, const char *text)
{
    char words[RULE_WORDS_MAX][ADDRESS_SIZE];
    const char *word;
    int count = 0;
    for (size_t length; (length = list_next(&text, " \t", &word)); count++) {
        if (count == RULE_WORDS_MAX || length >= ADDRESS_SIZE)
            return false;
        snprintf(words[count], ADDRESS_SIZE, "%.*s", (int)length, word);
    }
    if ((count != 2 && count != RULE_WORDS_MAX) || !is_osc_address(words[0]) ||
        !is_osc_address(words[1]))
        return false;
    *rule = (struct mapping_rule){.scales = count == RULE_WORDS_MAX};
    for (int i = 0; words[0][i]; i++)
        rule->from[i] = (char)tolower((unsigned char)words[0][i]);
    memcpy(rule->to, words[1], strlen(words[1]));
    return !rule->scales ||
           (number_parse(words[2], &rule->in_low) && number_parse(words[3], &rule->in_high) &&
            number_parse(words[4], &rule->out_low) && number_parse(words[5], &rule->out_high) &&
            rule->in_low != rule->in_high && fabs(rule->out_low) < 1e30 &&
            fabs(rule->out_high) < 1e30);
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
        if (!rule[strspn(rule, " \t")])
            continue;
        if (mapping->count == MAPPING_RULES_MAX)
            return error_set(error, "a map holds at most %d rules", MAPPING_RULES_MAX);
        if (!parse_rule(&mapping->rules[mapping->count++], rule))
            return error_set(error,
                             "\"%.200s\" is not a rule; write FROM TO, or FROM TO IN_LOW IN_HIGH "
                             "OUT_LOW OUT_HIGH with decimal points, as in /beat/bpm /tempo 20 "
                             "500 0 1",
                             rule + strspn(rule, " \t"));
    }
    for (int i = 0; i < mapping->count; i++)
        if (!is_sent(mapping->rules[i].from))
            return error_set(error,
                             "nothing is sent at %s; a rule starts with an address from the "
                             "reference, or with one of its values, as in /palette/sky/r",
                             mapping->rules[i].from);
    return true;
}

void mapping_apply(const struct mapping_rule *rule, const struct message *message,
                   struct message *mapped)
{
    message_init(mapped, rule->to);
    for (int i = 0; i < message->count; i++) {
        const struct argument *argument = &message->arguments[i];
        if (rule->scales && !argument->text) {
            double share = (argument->number - rule->in_low) / (rule->in_high - rule->in_low);
            share = CLAMP(share, 0, 1);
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
