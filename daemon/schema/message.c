#include "schema/message.h"

#include <assert.h>
#include <string.h>

void message_init(struct message *message, const char *address)
{
    const size_t length = strnlen(address, ADDRESS_SIZE - 1);
    memcpy(message->address, address, length);
    message->address[length] = '\0';
    message->count = 0;
    message->types[0] = '\0';
}

void message_add(struct message *message, char type, struct argument argument)
{
    assert(message->count < ARGUMENTS_MAX);
    message->arguments[message->count] = argument;
    message->types[message->count++] = type;
    message->types[message->count] = '\0';
}

void message_add_integer(struct message *message, double number)
{
    message_add(message, 'i', (struct argument){.number = number});
}

void message_add_float(struct message *message, double number)
{
    message_add(message, 'f', (struct argument){.number = number});
}

void message_add_text(struct message *message, const char *text)
{
    message_add(message, 's', (struct argument){.text = text});
}

static size_t padded_string_bytes(size_t length)
{
    return (length + 4) & ~(size_t)3;
}

size_t message_bytes(const struct message *message)
{
    size_t bytes = padded_string_bytes(strlen(message->address)) +
                   padded_string_bytes((size_t)message->count + 1);
    for (int i = 0; i < message->count; i++) {
        const char *text = message->arguments[i].text;
        bytes += text ? padded_string_bytes(strlen(text)) : 4;
    }
    return bytes;
}
