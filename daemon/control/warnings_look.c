#include "control/warnings_look.h"

#include <stdarg.h>
#include <string.h>

#include "base/utf8.h"

void look_warn(const struct look *look, const char *format, ...)
{
    if (look->health->count == WARNINGS_MAX)
        return;
    struct warning *warning = &look->health->warnings[look->health->count++];
    char text[sizeof(struct error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *at = text; *at; at++)
        if ((unsigned char)*at < ' ')
            *at = '?';
    utf8_copy(warning->problem, sizeof warning->problem, text);
    warning->key = look->key;
    warning->remedy = look->remedy;
}

void warnings_append(char *list, size_t size, const char *item)
{
    const size_t used = strlen(list);
    snprintf(list + used, size - used, "%s%s", used ? ", " : "", item);
}
