#include "schema/weights.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "schema/text_forms.h"

enum { WEIGHT_MAX = 1000 };

#define BLANKS " \t"
#define BEFORE_WEIGHT BLANKS ":="

static void trim_end(char *text, const char *unwanted)
{
    for (size_t length = strlen(text); length > 0 && strchr(unwanted, text[length - 1]); length--)
        text[length - 1] = '\0';
}

/* Leaves the whole of the next rule in `pattern`. */
static bool take_rule(const char **text, struct weight_rule *rule)
{
    *text += strspn(*text, "," BLANKS);
    const size_t length = strcspn(*text, ",");
    snprintf(rule->pattern, sizeof rule->pattern, "%.*s", (int)length, *text);
    trim_end(rule->pattern, BLANKS);
    *text += length;
    return length > 0;
}

/* Cuts the weight off the end, so that a file's name may hold spaces. A failure changes nothing. */
static bool split_rule(struct weight_rule *rule)
{
    char *word = rule->pattern + strlen(rule->pattern);
    while (word > rule->pattern && !strchr(BEFORE_WEIGHT, word[-1]))
        word--;
    double weight;
    if (word == rule->pattern || !number_parse(word, &weight) || weight < 0 || weight > WEIGHT_MAX)
        return false;
    rule->weight = (float)weight;
    *word = '\0';
    trim_end(rule->pattern, BEFORE_WEIGHT);
    return true;
}

bool weight_rule_next(const char **text, struct weight_rule *rule)
{
    return take_rule(text, rule) && split_rule(rule);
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
        if (!split_rule(&rule))
            return error_set(error,
                             "\"%.200s\" is not a file and a weight from 0 to %d, as in "
                             "\"thunder*.wav 0.2, drip 3.wav 2\"",
                             rule.pattern, WEIGHT_MAX);
    return true;
}
