#include "send/rewrite.h"

#include <stdio.h>
#include <string.h>

#include "schema/text_forms.h"

bool shaper_is_plain(const struct shaper *shaper)
{
    return !*shaper->prefix && !shaper->split && !shaper->mapped_only && !shaper->mapping.count;
}

/* Says whether any rule took the message. */
static bool send_mapped(const struct shaper *shaper, const struct message *message,
                        message_sink *sink, void *context)
{
    bool taken = false;
    for (int i = 0; i < shaper->mapping.count; i++) {
        struct message mapped;
        if (strcmp(shaper->mapping.rules[i].from, message->address) != 0)
            continue;
        mapping_apply(&shaper->mapping.rules[i], message, &mapped);
        sink(context, &mapped);
        taken = true;
    }
    return taken;
}

static void send_prefixed(const struct shaper *shaper, const struct message *message,
                          message_sink *sink, void *context)
{
    struct mapping_rule renaming = {0};
    struct message renamed;
    snprintf(renaming.to, sizeof renaming.to, "%s%.*s", shaper->prefix, ADDRESS_SIZE - PREFIX_SIZE,
             message->address);
    mapping_apply(&renaming, message, &renamed);
    sink(context, &renamed);
}

static bool maps_a_value_of(const struct shaper *shaper, const char *address)
{
    for (int i = 0; i < shaper->mapping.count; i++)
        if (address_is_under(shaper->mapping.rules[i].from, address))
            return true;
    return false;
}

bool shaper_passes(const struct shaper *shaper, const char *address)
{
    return !shaper->mapped_only || maps_a_value_of(shaper, address);
}

static int count_words(const char *names)
{
    const char *word;
    int count = 0;
    while (list_next(&names, " ", &word))
        count++;
    return count;
}

static void send_values(const struct shaper *shaper, const struct message *message,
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
        if (!send_mapped(shaper, &single, sink, context) && unmapped_too)
            send_prefixed(shaper, &single, sink, context);
    }
}

void shaper_apply(const struct shaper *shaper, const struct message *message, const char *names,
                  message_sink *sink, void *context)
{
    const bool unmapped = !send_mapped(shaper, message, sink, context) && !shaper->mapped_only;
    const bool divisible = names && message->count > 1, split = divisible && shaper->split;
    if ((split && unmapped) || (divisible && maps_a_value_of(shaper, message->address)))
        send_values(shaper, message, names, split && unmapped, sink, context);
    if (unmapped && !split)
        send_prefixed(shaper, message, sink, context);
}
