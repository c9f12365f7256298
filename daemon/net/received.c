#include "net/received.h"

#include <string.h>
#include <strings.h>

const char *received_text(const struct message *message, int index)
{
    if (index >= message->count || !message->arguments[index].text)
        return "";
    return message->arguments[index].text;
}

double received_number(const struct message *message, int index)
{
    return index < message->count ? message->arguments[index].number : 0;
}

static bool is_reply(const struct message *message, const char *reply, const char *address)
{
    return strcmp(message->address, reply) == 0 &&
           strcasecmp(received_text(message, 0), address) == 0;
}

bool received_is_done(const struct message *message, const char *address)
{
    return is_reply(message, "/done", address);
}

bool received_is_fail(const struct message *message, const char *address, struct error *error)
{
    if (!is_reply(message, "/fail", address))
        return false;
    error_set(error, "%s: %s", address, received_text(message, 1));
    return true;
}
