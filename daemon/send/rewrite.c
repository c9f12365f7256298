#include "send/rewrite.h"

#include <stdio.h>
#include <string.h>

#include "schema/text_forms.h"

bool rewrite_is_plain(const struct rewrite *rewrite)
{
    return !*rewrite->prefix && !rewrite->split && !rewrite->mapped_only && !rewrite->mapping.count;
}

/* Says whether any rule took the message. */
static bool send_mapped(const struct rewrite *rewrite, const struct message *message,
                        message_sink *sink, void *context)
{
    bool taken = false;
    for (int i = 0; i < rewrite->mapping.count; i++) {
        struct message mapped;
        if (strcmp(rewrite->mapping.rules[i].from, message->address) != 0)
            continue;
        mapping_apply(&rewrite->mapping.rules[i], message, &mapped);
        sink(context, &mapped);
        taken = true;
    }
    return taken;
}

static void send_prefixed(const struct rewrite *rewrite, const struct message *message,
                          message_sink *sink, void *context)
{
    struct message renamed;
    message_init(&renamed, rewrite->prefix);
    char *end = renamed.address + strlen(renamed.address);
    const size_t length = strnlen(message->address, ADDRESS_SIZE - PREFIX_SIZE);
    memcpy(end, message->address, length);
    end[length] = '\0';
    for (int i = 0; i < message->count; i++)
        message_add(&renamed, message->types[i], message->arguments[i]);
    sink(context, &renamed);
}

static bool maps_a_value_of(const struct rewrite *rewrite, const char *address)
{
    for (int i = 0; i < rewrite->mapping.count; i++)
        if (address_is_under(rewrite->mapping.rules[i].from, address))
            return true;
    return false;
}

bool rewrite_passes(const struct rewrite *rewrite, const char *address)
{
    return !rewrite->mapped_only || maps_a_value_of(rewrite, address);
}

static int count_words(const char *names)
{
    const char *word;
    int count = 0;
    while (list_next(&names, " ", &word))
        count++;
    return count;
}

static void send_values(const struct rewrite *rewrite, const struct message *message,
                        const char *names, bool unmapped_too, message_sink *sink, void *context)
{
    const bool named = count_words(names) == message->count;
    for (int i = 0; i < message->count; i++) {
        const char *name;
        const int length = (int)list_next(&names, " ", &name);
        struct message single;
        message_init(&single, "");
        if (named)
            snprintf(single.address, ADDRESS_SIZE, "%.100s/%.*s", message->address, length, name);
        else
            snprintf(single.address, ADDRESS_SIZE, "%.100s/%d", message->address, i);
        message_add(&single, message->types[i], message->arguments[i]);
        if (!send_mapped(rewrite, &single, sink, context) && unmapped_too)
            send_prefixed(rewrite, &single, sink, context);
    }
}

void rewrite_apply(const struct rewrite *rewrite, const struct message *message, const char *names,
                   message_sink *sink, void *context)
{
    const bool unmapped = !send_mapped(rewrite, message, sink, context) && !rewrite->mapped_only;
    const bool divisible = names && message->count > 1, split = divisible && rewrite->split;
    if ((split && unmapped) || (divisible && maps_a_value_of(rewrite, message->address)))
        send_values(rewrite, message, names, split && unmapped, sink, context);
    if (unmapped && !split)
        send_prefixed(rewrite, message, sink, context);
}
