#include "cli/row_text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/decimal.h"

/* Up to so many types are spelt out, even when they are all alike. */
enum { SPELT_TYPES_MAX = 6 };

__attribute__((format(printf, 2, 3))) static void append(char text[ROW_TEXT_SIZE],
                                                         const char *format, ...)
{
    const size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, ROW_TEXT_SIZE - used, format, arguments);
    va_end(arguments);
}

static void append_number(char text[ROW_TEXT_SIZE], double number)
{
    char digits[DECIMAL_SIZE];
    decimal_of_float((float)number, digits);
    if (number == (double)(long long)number)
        append(text, "%.0f", number);
    else
        append(text, "%s", digits);
}

static void append_range(char text[ROW_TEXT_SIZE], double min, double max)
{
    append_number(text, min);
    if (max == min)
        return;
    append(text, "..");
    append_number(text, max);
}

void row_text_range(const struct parameter *parameter, char text[ROW_TEXT_SIZE])
{
    char name[NAME_SIZE];
    *text = '\0';
    if (parameter->type == TYPE_CHOICE) {
        for (int i = 0; parameter_choice_name(parameter, i, name); i++)
            append(text, "%s%s", i ? " | " : "", name);
    } else if (parameter->type == TYPE_SWITCH) {
        append(text, "on | off");
    } else if (parameter->type == TYPE_TEXT || parameter->type == TYPE_PATH) {
        append(text, parameter->type == TYPE_TEXT ? "text" : "path");
    } else {
        append_range(text, parameter->min, parameter->max);
        if (parameter->type == TYPE_COLOURS)
            append(text, parameter->max > 1 ? " colours" : " colour");
        else if (*parameter->unit)
            append(text, " %s", parameter->unit);
    }
}

void row_text_default(const struct parameter *parameter, char text[ROW_TEXT_SIZE])
{
    *text = '\0';
    if (parameter_is_text(parameter))
        append(text, "%s", parameter->initial_text);
    else if (parameter->type == TYPE_CHOICE)
        parameter_choice_name(parameter, (int)parameter->initial, text);
    else if (parameter->type == TYPE_SWITCH)
        append(text, parameter->initial != 0 ? "on" : "off");
    else
        append_number(text, parameter->initial);
}

void row_text_arguments(const struct command_row *row, char text[ROW_TEXT_SIZE])
{
    *text = '\0';
    for (const struct command_argument *argument = row->arguments; argument->kind; argument++) {
        append(text, "%s%s%c %s%s", *text ? ", " : "", argument->optional ? "[" : "",
               command_argument_type(argument), argument->name,
               argument->kind == ARGUMENT_PREFIXES ? "..." : "");
        /* A bound as wide as a counter is there for the arithmetic, and tells a user nothing. */
        if ((argument->kind == ARGUMENT_INTEGER || argument->kind == ARGUMENT_NUMBER) &&
            argument->max < COUNTER_WRAP - 1) {
            append(text, " ");
            append_range(text, argument->min, argument->max);
        }
        append(text, "%s", argument->optional ? "]" : "");
    }
}

void row_text_values(const struct sent_row *row, char text[ROW_TEXT_SIZE])
{
    const size_t count = strlen(row->types);
    *text = '\0';
    if (count > SPELT_TYPES_MAX && strspn(row->types, (char[]){*row->types, '\0'}) == count)
        append(text, "%zu%c %s", count, *row->types, row->names);
    else
        append(text, "%s %s", row->types, row->names);
    if (row->min != row->max) {
        append(text, ", ");
        append_range(text, row->min, row->max);
    }
}
