/* Every address there is: the rows of the tables, with the daemon's own names in place of NAME. */
#pragma once

#include "net/daemon_client.h"
#include "schema/command.h"
#include "schema/sent.h"

/* One of the three rows is set. */
struct entry {
    char address[ADDRESS_SIZE];
    const char *help;
    const struct parameter *parameter;
    const struct command_row *command;
    const struct sent_row *sent;
};

typedef void entry_visitor(void *context, const struct entry *entry);

/* Visits parameters, then commands, then what is sent. With `names` NULL, NAME stays as it is. */
void catalogue_walk(const struct settings *names, entry_visitor *visit, void *context);

/* Fills in the names of the daemon's pools, targets, biomes and scenes, if it answers soon. */
bool catalogue_ask_names(struct daemon_client *client, double timeout_s, struct settings *names);
