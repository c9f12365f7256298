#include "cli/printing.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/decimal.h"
#include "base/numbers.h"
#include "base/utf8.h"

/* The marks that turn the direction of the text, and so can make a line read as another. */
static bool is_bidi_mark(uint32_t code)
{
    return (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

uint32_t printable_next(const char **text)
{
    uint32_t code;
    const int length = utf8_decode(*text, &code);
    *text += MAX(length, 1);
    if (!length || utf8_is_control(code) || is_bidi_mark(code))
        return '?';
    return code;
}

void print_line(const char *format, ...)
{
    char line[CONFIG_TEXT_SIZE], bytes[4];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (const char *at = line; *at;)
        fwrite(bytes, 1, (size_t)utf8_encode(printable_next(&at), bytes), stdout);
    putchar('\n');
}

void format_values(const struct message *message, char *text, size_t size)
{
    const int count = strcmp(message->types, "si") == 0 ? 1 : message->count;
    size_t used = 0;
    *text = '\0';
    for (int i = 0; i < count && used < size; i++) {
        const struct argument *argument = &message->arguments[i];
        char number[DECIMAL_SIZE];
        if (message->types[i] == 'i')
            snprintf(number, sizeof number, "%.0f", argument->number);
        else
            decimal_of_float((float)argument->number, number);
        used += (size_t)snprintf(text + used, size - used, "%s%s", i ? " " : "",
                                 argument->text ? argument->text : number);
    }
}

bool output_was_written(int error_code, struct error *error)
{
    clearerr(stdout);
    return !error_code || error_code == EPIPE || error_code == EINTR ||
           error_set(error, "cannot write the output: %s", strerror(error_code));
}
