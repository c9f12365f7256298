#include "schema/text_forms.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/typeset.h"
#include "schema/parameter.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

bool name_parse(const char *text, char name[NAME_SIZE], struct error *error)
{
    const size_t length = strlen(text);
    if (length >= NAME_SIZE || !strspn(text, LETTERS) ||
        strspn(text, LETTERS "0123456789_-") != length)
        return error_set(error,
                         "\"%.80s\" is not a name; use a letter, then up to 31 letters, digits, "
                         "_ or -",
                         text);
    for (size_t i = 0; i <= length; i++)
        name[i] = (char)tolower((unsigned char)text[i]);
    return true;
}

bool check_name_or_none(const char *text, struct error *error)
{
    char name[NAME_SIZE];
    return !*text || name_parse(text, name, error);
}

static const char *skip_between_colours(const char *text)
{
    while (*text == ',' || blank_bytes(text))
        text += *text == ',' ? 1 : blank_bytes(text);
    return text;
}

int colours_parse(const char *text, float (*colours)[3], int most)
{
    int count = 0;
    for (; *(text = skip_between_colours(text)); count++) {
        if (*text == '#')
            text++;
        const size_t digits = strspn(text, "0123456789abcdefABCDEF");
        if ((digits != 3 && digits != 6 && digits != 8) ||
            (text[digits] && skip_between_colours(text + digits) == text + digits) || count == most)
            return -1;
        const unsigned long packed = strtoul(text, NULL, 16) >> (digits == 8 ? 8 : 0);
        const unsigned bits = digits == 3 ? 4 : 8, full = (1U << bits) - 1;
        for (unsigned channel = 0; colours && channel < 3; channel++)
            colours[count][channel] = (float)(packed >> (2 - channel) * bits & full) / (float)full;
        text += digits;
    }
    return count;
}

bool check_name(const char *text, struct error *error)
{
    char name[NAME_SIZE];
    return name_parse(text, name, error);
}

bool check_any_text(const char *text, struct error *error)
{
    (void)text;
    (void)error;
    return true;
}

size_t list_next(const char **list, const char *separators, const char **item)
{
    const bool blanks_separate = strchr(separators, ' ') != NULL;
    *item = *list + strspn(*list, separators);
    while (blanks_separate && blank_bytes(*item)) {
        *item += blanks_length(*item);
        *item += strspn(*item, separators);
    }
    size_t length = strcspn(*item, separators);
    for (size_t i = 0; blanks_separate && i < length; i++)
        if (blank_bytes(*item + i))
            length = i;
    *list = *item + length;
    return length;
}

void address_fold(const char *text, char folded[ADDRESS_SIZE])
{
    int length = 0;
    for (; text[length] && length < ADDRESS_SIZE - 1; length++)
        folded[length] = (char)tolower((unsigned char)text[length]);
    if (length > 1 && folded[length - 1] == '/')
        length--;
    folded[length] = '\0';
}
