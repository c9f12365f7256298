/* One OSC message, apart from how it travels: a packet, a line of a log or a line of a script. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/capacity.h"

struct argument {
    double number;
    const char *text; /* borrowed; NULL for a number */
};

struct message {
    char address[ADDRESS_SIZE];
    int count;
    char types[ARGUMENTS_MAX + 1]; /* i, f or s for each argument; other numbers come in as these */
    struct argument arguments[ARGUMENTS_MAX];
};

/* Takes messages one by one. The message lasts only for the call. */
typedef void message_sink(void *context, const struct message *message);

void message_init(struct message *message, const char *address);
void message_add(struct message *message, char type, struct argument argument);
void message_add_integer(struct message *message, double number);
void message_add_float(struct message *message, double number);
void message_add_text(struct message *message, const char *text);

/* Its size as an OSC packet. */
size_t message_bytes(const struct message *message);
