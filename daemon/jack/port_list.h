/* Reads a list of ports, as in /jack/inputs. Devices have commas and brackets in their names, so
 * what an item is depends on the ports that are there: the text is tried as it stands first, and
 * only then as a list of patterns. */
#pragma once

#include <jack/jack.h>
#include <stdbool.h>

#include "base/capacity.h"

/* The ports that an item can match. */
struct port_choice {
    jack_client_t *jack; /* its own are left out */
    const char **names;  /* up to a NULL */
};

struct port_item {
    int start, length; /* in the list */
    enum port_reading {
        READ_AS_NAME,
        READ_AS_WILDCARDS, /* * and ? alone are special */
        READ_AS_PATTERN,
        READ_AS_PHYSICAL,
        READ_AS_ABSENT /* it matches no port in any reading */
    } reading;
    char text[CONFIG_TEXT_SIZE];
};

/* Moves an item, which starts zeroed, on to the next of the list. False at its end. */
bool port_list_next(const char *list, const struct port_choice *choice, struct port_item *item);

bool port_item_matches(const struct port_item *item, const struct port_choice *choice,
                       const char *name);

/* Whether it could only ever match one port. */
bool port_item_is_plain_name(const struct port_item *item);
