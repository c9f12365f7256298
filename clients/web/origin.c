#include "web/origin.h"

#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyz0123456789"

bool origin_is_opaque(const char *origin)
{
    return strcmp(origin, "null") == 0 || strncmp(origin, "file:", strlen("file:")) == 0;
}

/* Of the name, or the IPv6 address in brackets, that the text starts with; 0 if there is none. */
static size_t host_length(const char *text)
{
    if (*text != '[')
        return strspn(text, LETTERS_AND_DIGITS ".-_");
    const size_t inside = strspn(text + 1, "0123456789abcdef:.");
    return inside && text[1 + inside] == ']' ? inside + 2 : 0;
}

static bool is_usual_port(const char *origin, long port)
{
    return (port == 80 && strncmp(origin, "http:", strlen("http:")) == 0) ||
           (port == 443 && strncmp(origin, "https:", strlen("https:")) == 0);
}

/* Rewrites what follows the host, which is nothing or a port. */
static bool tidy_port(const char *origin, char *after_host, struct error *error)
{
    char *end = after_host;
    long port = 0;
    if (!*after_host)
        return true;
    if (*after_host == ':' && isdigit((unsigned char)after_host[1]))
        port = strtol(after_host + 1, &end, 10);
    if (*end || port < 1 || port > UINT16_MAX)
        return error_set(error,
                         "\"%.80s\" is no origin; after the host there can only be a port from 1 "
                         "to 65535, as in " ORIGIN_EXAMPLE,
                         origin);
    if (is_usual_port(origin, port))
        *after_host = '\0';
    else
        snprintf(after_host, strlen(after_host) + 1, ":%ld", port);
    return true;
}

bool origin_parse(const char *text, size_t length, char origin[ORIGIN_SIZE], struct error *error)
{
    if (length >= ORIGIN_SIZE)
        return error_set(error, "\"%.40s...\" is too long; an origin has at most %d characters",
                         text, ORIGIN_SIZE - 1);
    for (size_t i = 0; i < length; i++)
        origin[i] = (char)tolower((unsigned char)text[i]);
    origin[length] = '\0';
    if (origin_is_opaque(origin))
        return error_set(error, ORIGIN_OPAQUE_REASON);
    if (strchr(origin, '*'))
        return error_set(error,
                         "\"%.80s\" has a wildcard, which would let unknown sites steer the show; "
                         "name each origin, as in " ORIGIN_EXAMPLE,
                         origin);
    const size_t scheme_length = strspn(origin, LETTERS_AND_DIGITS "+.-");
    const bool has_scheme = scheme_length && strncmp(origin + scheme_length, "://", 3) == 0;
    if (!has_scheme || !host_length(origin + scheme_length + 3))
        return error_set(error,
                         "\"%.80s\" is no origin; give a scheme and a host, as in " ORIGIN_EXAMPLE,
                         origin);
    char *host = origin + scheme_length + 3, *path = host + strcspn(host, "/?#");
    if (*path && strcmp(path, "/") != 0)
        return error_set(error,
                         "\"%.80s\" names a page, but a browser tells only its site; give \"%.*s\"",
                         origin, (int)(path - origin), origin);
    *path = '\0';
    return tidy_port(origin, host + host_length(host), error);
}
