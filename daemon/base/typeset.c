#include "base/typeset.h"

#include <assert.h>
#include <string.h>

#include "base/numbers.h"

/* The last is a byte-order mark, which joining two files leaves in the middle. */
static const char *const blanks[] = {" ", "\t", "\f", "\u00a0", "\u202f", "\u200b", "\ufeff"};

static const char minus_sign[] = "\u2212";

static const struct {
    const char *opening, *closing;
} quotes[] = {
    {"\"", "\""}, {"'", "'"}, {"\u201c", "\u201d"}, {"\u2018", "\u2019"}, {"\u201e", "\u201c"}};

static bool starts_with(const char *text, const char *start)
{
    return *text == *start && strncmp(text, start, strlen(start)) == 0;
}

size_t blank_bytes(const char *text)
{
    if (*text > ' ' && *text <= '~')
        return 0;
    for (int i = 0; i < COUNT_OF(blanks); i++)
        if (starts_with(text, blanks[i]))
            return strlen(blanks[i]);
    return 0;
}

size_t blanks_length(const char *text)
{
    size_t length = 0;
    for (size_t blank; (blank = blank_bytes(text + length));)
        length += blank;
    return length;
}

size_t word_length(const char *text)
{
    size_t length = 0;
    while (text[length] && !blank_bytes(text + length))
        length++;
    return length;
}

bool typeset_fold(char *out, size_t size, const char *text)
{
    size_t used = 0;
    assert(size > 0);
    while (*text && used < size - 1) {
        const size_t blank = blank_bytes(text);
        if (blank) {
            out[used++] = ' ';
            text += blank;
        } else if (starts_with(text, minus_sign)) {
            out[used++] = '-';
            text += strlen(minus_sign);
        } else {
            out[used++] = *text++;
        }
    }
    out[used] = '\0';
    return !*text;
}

static size_t blank_bytes_at_end(const char *text, size_t length)
{
    for (int i = 0; i < COUNT_OF(blanks); i++) {
        const size_t size = strlen(blanks[i]);
        if (length >= size && memcmp(text + length - size, blanks[i], size) == 0)
            return size;
    }
    return 0;
}

char *text_trim(char *text)
{
    text += blanks_length(text);
    size_t length = strlen(text);
    for (size_t blank; (blank = blank_bytes_at_end(text, length));)
        length -= blank;
    text[length] = '\0';
    return text;
}

const char *typeset_open_quote(char **text)
{
    for (int i = 0; i < COUNT_OF(quotes); i++)
        if (starts_with(*text, quotes[i].opening)) {
            *text += strlen(quotes[i].opening);
            return quotes[i].closing;
        }
    return NULL;
}
