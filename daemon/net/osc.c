#include "net/osc.h"

#include <arpa/inet.h>
#include <assert.h>
#include <endian.h>
#include <lo/lo.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

enum { TIME_TAG_AT = 8 };

static const uint8_t bundle_head[OSC_BUNDLE_HEAD_BYTES] = "#bundle\0\0\0\0\0\0\0\0\1";

bool osc_encode(const struct message *message, struct packet *packet)
{
    lo_message coded = message_bytes(message) <= DATAGRAM_BYTES_MAX ? lo_message_new() : NULL;
    if (!coded)
        return false;
    int failed = 0;
    for (int i = 0; i < message->count; i++) {
        const struct argument *argument = &message->arguments[i];
        if (argument->text)
            failed |= lo_message_add_string(coded, argument->text);
        else if (message->types[i] == 'i')
            failed |=
                lo_message_add_int32(coded, (int32_t)CLAMP(argument->number, INT32_MIN, INT32_MAX));
        else
            failed |= lo_message_add_float(coded, (float)argument->number);
    }
    const bool made =
        !failed && lo_message_serialise(coded, message->address, packet->bytes, &packet->size);
    lo_message_free(coded);
    return made;
}

bool osc_bundle_add(struct packet *bundle, const uint8_t *message, size_t message_size)
{
    const size_t start = MAX(bundle->size, OSC_BUNDLE_HEAD_BYTES);
    const uint32_t size = htonl((uint32_t)message_size);
    if (start + OSC_SIZE_BYTES + message_size > DATAGRAM_BYTES_MAX)
        return false;
    if (!bundle->size)
        memcpy(bundle->bytes, bundle_head, OSC_BUNDLE_HEAD_BYTES);
    memcpy(bundle->bytes + start, &size, OSC_SIZE_BYTES);
    memcpy(bundle->bytes + start + OSC_SIZE_BYTES, message, message_size);
    bundle->size = start + OSC_SIZE_BYTES + message_size;
    return true;
}

struct element {
    const uint8_t *bytes;
    size_t size;
    uint64_t time_tag;
};

struct elements {
    int count, bundles;
    struct element list[OSC_PACKET_MESSAGES_MAX];
};

static bool gather(struct elements *found, struct element whole, int depth, struct error *error)
{
    const bool is_bundle =
        whole.size >= OSC_BUNDLE_HEAD_BYTES && memcmp(whole.bytes, "#bundle", 8) == 0;
    if (found->count + found->bundles == OSC_PACKET_MESSAGES_MAX)
        return error_set(error, "a packet holds at most %d messages and bundles",
                         OSC_PACKET_MESSAGES_MAX);
    if (!is_bundle) {
        found->list[found->count++] = whole;
        return (whole.size && whole.size % 4 == 0) ||
               error_set(error, "this is not an OSC packet: its size is no multiple of 4");
    }
    found->bundles++;
    if (depth == OSC_BUNDLE_DEPTH_MAX)
        return error_set(error, "bundles nest at most %d deep", OSC_BUNDLE_DEPTH_MAX);
    uint64_t time_tag;
    memcpy(&time_tag, whole.bytes + TIME_TAG_AT, sizeof time_tag);
    time_tag = MAX(be64toh(time_tag), whole.time_tag);
    for (size_t at = OSC_BUNDLE_HEAD_BYTES; at < whole.size;) {
        uint32_t size = UINT32_MAX;
        if (whole.size - at >= OSC_SIZE_BYTES)
            memcpy(&size, whole.bytes + at, OSC_SIZE_BYTES);
        at += OSC_SIZE_BYTES;
        size = ntohl(size);
        if (at > whole.size || size > whole.size - at)
            return error_set(error, "a bundle is cut short");
        if (!gather(found, (struct element){whole.bytes + at, size, time_tag}, depth + 1, error))
            return false;
        at += size;
    }
    return true;
}

/* liblo's argument pointers are not aligned for the 8-byte types. */
static void add_argument(struct message *message, char type, const void *value)
{
    union {
        int32_t i;
        int64_t h;
        float f;
        double d;
    } number = {0};
    switch (type) {
    case 'i':
        memcpy(&number.i, value, sizeof number.i);
        message_add_integer(message, number.i);
        break;
    case 'h':
        memcpy(&number.h, value, sizeof number.h);
        message_add_integer(message, (double)number.h);
        break;
    case 'f':
        memcpy(&number.f, value, sizeof number.f);
        message_add_float(message, number.f);
        break;
    case 'd':
        memcpy(&number.d, value, sizeof number.d);
        message_add_float(message, number.d);
        break;
    case 's':
    case 'S':
        message_add_text(message, value);
        break;
    default:
        assert(type == 'T' || type == 'F'); /* `check_types` has refused the others */
        message_add_integer(message, type == 'T' ? 1 : 0);
    }
}

/* liblo reads past the end for some types that we have no use for, so they never reach it. */
static bool check_types(const char *types, size_t room, struct error *error)
{
    const size_t length = strnlen(types, room);
    if (length == room || *types != ',')
        return error_set(error, "the message's type tags are damaged");
    if (length - 1 > ARGUMENTS_MAX)
        return error_set(error, "a message holds at most %d arguments", ARGUMENTS_MAX);
    const char other = types[1 + strspn(types + 1, "ihfdsSTFINr")];
    return !other ||
           error_set(error, "the type %c is not taken; send numbers, booleans, strings or colours",
                     other);
}

/* liblo does not know the colour type, so it is given a copy in which each is an integer. */
static lo_message deserialise(struct element element, size_t types_at)
{
    if (!strchr((const char *)element.bytes + types_at, 'r'))
        return lo_message_deserialise((void *)element.bytes, element.size, NULL);
    char *copy = malloc(element.size);
    if (!copy)
        return NULL;
    memcpy(copy, element.bytes, element.size);
    for (char *type = copy + types_at; (type = strchr(type, 'r'));)
        *type = 'i';
    lo_message coded = lo_message_deserialise(copy, element.size, NULL);
    free(copy);
    return coded;
}

enum { COLOUR_SIZE = sizeof "#rrggbb" };

static void add_colour(struct message *message, const void *value, char text[COLOUR_SIZE])
{
    uint32_t rgba;
    memcpy(&rgba, value, sizeof rgba);
    snprintf(text, COLOUR_SIZE, "#%06x", rgba >> 8);
    message_add_text(message, text);
}

static bool decode_message(struct element element, struct message *message, message_sink *sink,
                           void *context, struct error *error)
{
    const char *address = (const char *)element.bytes;
    const size_t length = strnlen(address, element.size), head = (length + 4) & ~(size_t)3;
    message_init(message, "");
    if (length == element.size || *address != '/')
        return error_set(error, "this is not an OSC message: it has no address that starts with /");
    message_init(message, address);
    if (length >= ADDRESS_SIZE)
        return error_set(error, "an address has at most %d letters", ADDRESS_SIZE - 1);
    if (head == element.size) { /* The oldest senders leave the type tags out. */
        sink(context, message);
        return true;
    }
    if (!check_types(address + head, element.size - head, error))
        return false;
    lo_message coded = deserialise(element, head);
    if (!coded)
        return error_set(error, "the message's arguments do not match its type tags");
    const char *types = address + head + 1;
    char colours[ARGUMENTS_MAX][COLOUR_SIZE];
    lo_arg **values = lo_message_get_argv(coded);
    for (int i = 0; values && types[i]; i++)
        if (types[i] == 'r')
            add_colour(message, values[i], colours[i]);
        else if (types[i] != 'I' && types[i] != 'N') /* a bang, and nil */
            add_argument(message, types[i], values[i]);
    sink(context, message);
    lo_message_free(coded);
    return true;
}

void osc_decode(const uint8_t *bytes, size_t size, message_sink *sink, osc_fault_sink *fault,
                void *context)
{
    uint64_t time_tag;
    osc_decode_timed(bytes, size, &time_tag, sink, fault, context);
}

void osc_decode_timed(const uint8_t *bytes, size_t size, uint64_t *time_tag, message_sink *sink,
                      osc_fault_sink *fault, void *context)
{
    struct elements found;
    struct message message;
    struct error error;
    found.count = found.bundles = 0;
    if (!gather(&found, (struct element){bytes, size, OSC_IMMEDIATELY}, 0, &error)) {
        if (fault)
            fault(context, "", &error);
        return;
    }
    for (int i = 0; i < found.count; i++) {
        *time_tag = found.list[i].time_tag;
        if (!decode_message(found.list[i], &message, sink, context, &error) && fault)
            fault(context, message.address, &error);
    }
}
