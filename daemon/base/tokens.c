#include "base/tokens.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/typeset.h"
#include "base/utf8.h"

static const char escape_letters[] = "\"\\/bfnrt", escaped[] = "\"\\/\b\f\n\r\t";

/* The 16 bits of a \uXXXX, or 0. */
static uint32_t read_unit(char **from)
{
    char digits[5];
    if (strncmp(*from, "\\u", 2) != 0)
        return 0;
    snprintf(digits, sizeof digits, "%.4s", *from + 2);
    if (strspn(digits, "0123456789abcdefABCDEF") != 4)
        return 0;
    *from += 6;
    return (uint32_t)strtoul(digits, NULL, 16);
}

static bool undo_escape(char **from, char **to)
{
    const char *letter = (*from)[1] ? strchr(escape_letters, (*from)[1]) : NULL;
    if (letter) {
        *(*to)++ = escaped[letter - escape_letters];
        *from += 2;
        return true;
    }
    uint32_t code = read_unit(from);
    if (code >> 10 == 0xd800 >> 10) {
        const uint32_t low = read_unit(from);
        code = low >> 10 == 0xdc00 >> 10 ? 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff)) : 0;
    }
    if (!code || code >> 10 == 0xdc00 >> 10)
        return false;
    *to += utf8_encode(code, *to);
    return true;
}

static bool read_quoted(char **line, const char *closing, struct error *error)
{
    char *from = *line, *to = *line;
    while (strncmp(from, closing, strlen(closing)) != 0) {
        if (!*from)
            return error_set(error, "a quote is not closed; add %s at the end of the text",
                             closing);
        if (*from != '\\' || *closing != '"')
            *to++ = *from++;
        else if (!undo_escape(&from, &to))
            return error_set(error, "a backslash starts no escape; write \\\\ for a backslash, "
                                    "or \\\" \\n \\t \\u00e9");
    }
    *line = from + strlen(closing);
    *to = '\0';
    return true;
}

bool token_next(char **line, struct token *word, struct error *error)
{
    *line += blanks_length(*line);
    *word = (struct token){0};
    if (!**line || **line == '#' || **line == ';')
        return true;
    const char *closing = typeset_open_quote(line);
    *word = (struct token){*line, closing != NULL};
    if (closing)
        return read_quoted(line, closing, error);
    *line += word_length(*line);
    char *end = *line;
    *line += blank_bytes(end);
    *end = '\0';
    return true;
}

size_t token_quote(char *out, const char *text)
{
    size_t used = 0;
    out[used++] = '"';
    while (*text) {
        uint32_t code;
        const int length = utf8_decode(text, &code);
        const char *special = *text == '/' ? NULL : strchr(escaped, *text);
        if (special) {
            out[used++] = '\\';
            out[used++] = escape_letters[special - escaped];
        } else if (!length) {
            out[used++] = *text; /* a name in another encoding has to read back as it was */
        } else if (utf8_is_control(code)) {
            used += (size_t)snprintf(out + used, 7, "\\u%04x", code);
        } else {
            used += (size_t)utf8_encode(code, out + used);
        }
        text += MAX(length, 1);
    }
    out[used++] = '"';
    out[used] = '\0';
    return used;
}
