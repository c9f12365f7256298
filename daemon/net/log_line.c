#include "net/log_line.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/decimal.h"
#include "base/tokens.h"
#include "schema/text_forms.h"

#define TIME_MAX_S 1e9

size_t log_line_format(char line[LOG_LINE_SIZE], double seconds, const struct message *message)
{
    const long long microseconds = llround(seconds * 1e6);
    size_t used = (size_t)snprintf(line, LOG_LINE_SIZE, "%lld.%06lld %s%s%s",
                                   microseconds / 1000000, microseconds % 1000000, message->address,
                                   message->count ? " " : "", message->types);
    for (int i = 0; i < message->count; i++) {
        const struct argument *argument = &message->arguments[i];
        if (used + 2 + (argument->text ? QUOTED_SIZE(strlen(argument->text)) : DECIMAL_SIZE) >
            LOG_LINE_SIZE)
            return 0;
        line[used++] = ' ';
        if (argument->text)
            used += token_quote(line + used, argument->text);
        else if (message->types[i] == 'i')
            used += (size_t)snprintf(line + used, DECIMAL_SIZE, "%lld", llround(argument->number));
        else
            used += (size_t)decimal_of_float((float)argument->number, line + used);
    }
    line[used++] = '\n';
    line[used] = '\0';
    return used;
}

static bool refuse_number(const char *word, const char *role, struct error *error)
{
    if (has_comma_in_number(word))
        return error_set(
            error,
            "\"%.80s\" has a comma; write decimals with a point, and put spaces between words",
            word);
    return error_set(error, "\"%.80s\" is not %s", word, role);
}

bool log_line_add_argument(struct message *message, char type, const char *word,
                           struct error *error)
{
    double number;
    if (type == 's' || type == 'S')
        message_add_text(message, word);
    else if (!number_parse(word, &number))
        return refuse_number(word, "a finite number; text takes the type s", error);
    else if (type == 'i' || type == 'h')
        message_add_integer(message, round(number));
    else
        message_add_float(message, number);
    return true;
}

static bool parse_arguments(char *line, struct message *message, struct error *error)
{
    struct token types, word;
    if (!token_next(&line, &types, error))
        return false;
    if (!types.text)
        return true;
    const char *type = types.text;
    if (*type == ',')
        type++;
    if (strspn(type, "ihfdsSTF") != strlen(type) || strlen(type) > ARGUMENTS_MAX)
        return error_set(error,
                         "\"%.80s\" is not a list of types; put up to %d letters of i, f and s "
                         "before the values, as in: 1.5 /terrain/speed f 4",
                         type, ARGUMENTS_MAX);
    for (; *type; type++) {
        if (*type == 'T' || *type == 'F') {
            message_add_integer(message, *type == 'T' ? 1 : 0);
            continue;
        }
        if (!token_next(&line, &word, error))
            return false;
        if (!word.text)
            return error_set(error,
                             "the types \"%.80s\" need more values; give one for each letter, "
                             "and quote text that starts with #",
                             types.text);
        if (!log_line_add_argument(message, *type, word.text, error))
            return false;
    }
    if (!token_next(&line, &word, error))
        return false;
    return !word.text || error_set(error,
                                   "\"%.80s\" is a value too many for the types \"%.80s\" (T and "
                                   "F take none); add a type, or quote text that has spaces",
                                   word.text, types.text);
}

bool log_line_parse(char *line, double *seconds, struct message *message, struct error *error)
{
    struct token time, address;
    message_init(message, "");
    if (!token_next(&line, &time, error))
        return false;
    if (!time.text)
        return true;
    if (!number_parse(time.text, seconds) || *seconds < 0 || *seconds > TIME_MAX_S)
        return refuse_number(
            time.text, "a time; start the line with seconds from 0, as in: 1.5 /terrain/speed f 4",
            error);
    if (!token_next(&line, &address, error))
        return false;
    if (!address.text || *address.text != '/' || strlen(address.text) >= ADDRESS_SIZE)
        return error_set(error,
                         "\"%.80s\" is not an address; one follows the time, and starts with /, "
                         "as in: 1.5 /terrain/speed f 4",
                         address.text ? address.text : "");
    message_init(message, address.text);
    return parse_arguments(line, message, error);
}
