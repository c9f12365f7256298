#include "schema/colour_arguments.h"

#include <stdio.h>

#include "base/numbers.h"

enum { RGB = 3, RGBA = 4, BYTE_MAX = 255 };

_Static_assert(ARGUMENTS_MAX * sizeof " #rrggbb" < CONFIG_TEXT_SIZE, "any numbers fit as text");

static bool refuse(struct error *error)
{
    return error_set(error, "this is no colour; give text as #rrggbb, the type r, or three or four "
                            "finite numbers from 0 to 1");
}

static bool join_texts(const struct message *message, char *text, struct error *error)
{
    size_t used = 0;
    for (int i = 0; i < message->count && used < CONFIG_TEXT_SIZE; i++) {
        if (!message->arguments[i].text)
            return refuse(error);
        used += (size_t)snprintf(text + used, CONFIG_TEXT_SIZE - used, "%s%s", used ? " " : "",
                                 message->arguments[i].text);
    }
    return true;
}

static bool join_numbers(const struct message *message, char *text, struct error *error)
{
    const int stride = message->count % RGB == 0 ? RGB : RGBA;
    bool all_whole = true, one_above = false;
    for (int i = 0; i < message->count; i++) {
        const double number = message->arguments[i].number;
        if (message->arguments[i].text || !isfinite(number))
            return refuse(error);
        all_whole &= number == round(number);
        one_above |= number > 1;
    }
    if (message->count % stride != 0)
        return refuse(error);
    const double scale = all_whole && one_above ? 1 : BYTE_MAX;
    size_t used = 0;
    for (int first = 0; first < message->count; first += stride) {
        unsigned packed = 0;
        for (int i = first; i < first + RGB; i++)
            packed = packed << 8 |
                     (unsigned)lround(CLAMP(message->arguments[i].number * scale, 0, BYTE_MAX));
        used += (size_t)snprintf(text + used, CONFIG_TEXT_SIZE - used, "%s#%06x", used ? " " : "",
                                 packed);
    }
    return true;
}

bool colour_arguments_join(const struct message *message, char text[CONFIG_TEXT_SIZE],
                           struct error *error)
{
    *text = '\0';
    if (message->count && message->arguments[0].text)
        return join_texts(message, text, error);
    return join_numbers(message, text, error);
}
