#include "schema/weights.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/typeset.h"
#include "schema/text_forms.h"

enum { WEIGHT_MAX = 1000, GAIN_MIN_DB = -60, GAIN_MAX_DB = 24 };

static const char gain_unit[] = "dB";

/* The bytes of the blank, or of one of `marks`, that a text starts with; else 0. */
static size_t gap_bytes(const char *text, const char *marks)
{
    return *text && strchr(marks, *text) ? 1 : blank_bytes(text);
}

/* Leaves the whole of the next rule in `pattern`. */
static bool take_rule(const char **text, struct weight_rule *rule)
{
    for (size_t gap; (gap = gap_bytes(*text, ","));)
        *text += gap;
    const size_t length = strcspn(*text, ",");
    snprintf(rule->pattern, sizeof rule->pattern, "%.*s", (int)length, *text);
    text_trim(rule->pattern);
    *text += length;
    return length > 0;
}

static void cut_unit(char *text, const char *unit)
{
    const size_t length = strlen(text), unit_length = strlen(unit);
    if (length > unit_length && strcasecmp(text + length - unit_length, unit) == 0)
        text[length - unit_length] = '\0';
    text_trim(text);
}

/* Cuts the number off the end, so that a file's name may hold spaces. A failure changes nothing. */
static bool split_rule(struct weight_rule *rule, double low, double high, const char *unit)
{
    struct weight_rule bare = *rule;
    cut_unit(bare.pattern, unit);
    size_t name_end = 0, last_word = 0;
    for (size_t at = 0; bare.pattern[at];) {
        const size_t gap = gap_bytes(bare.pattern + at, ":=");
        if (gap && at > last_word)
            name_end = at;
        at += gap ? gap : 1;
        if (gap)
            last_word = at;
    }
    double number;
    if (!last_word || !number_parse(bare.pattern + last_word, &number) || number < low ||
        number > high)
        return false;
    rule->number = (float)number;
    rule->pattern[name_end] = '\0';
    return true;
}

bool weight_rule_next(const char **text, struct weight_rule *rule)
{
    return take_rule(text, rule) && split_rule(rule, GAIN_MIN_DB, WEIGHT_MAX, gain_unit);
}

/* The plain comparison is for names that hold [ or a backslash. */
static bool fits(const char *pattern, const char *name)
{
    return strcasecmp(pattern, name) == 0 || fnmatch(pattern, name, FNM_CASEFOLD) == 0;
}

bool weight_rule_matches(const struct weight_rule *rule, const char *clip_name)
{
    const char *slash = strrchr(clip_name, '/');
    return fits(rule->pattern, clip_name) || (slash && fits(rule->pattern, slash + 1));
}

bool check_weights(const char *text, struct error *error)
{
    struct weight_rule rule;
    while (take_rule(&text, &rule))
        if (!split_rule(&rule, 0, WEIGHT_MAX, ""))
            return error_set(error,
                             "\"%.200s\" is not a file and a weight from 0 to %d, as in "
                             "\"thunder*.wav 0.2, drip 3.wav 2\"",
                             rule.pattern, WEIGHT_MAX);
    return true;
}

bool check_gains(const char *text, struct error *error)
{
    struct weight_rule rule;
    while (take_rule(&text, &rule))
        if (!split_rule(&rule, GAIN_MIN_DB, GAIN_MAX_DB, gain_unit))
            return error_set(error,
                             "\"%.200s\" is not a file and a gain from %d to %d, as in "
                             "\"thunder*.wav -6, drip 3.wav 2\"",
                             rule.pattern, GAIN_MIN_DB, GAIN_MAX_DB);
    return true;
}
