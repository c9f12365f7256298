/* Finds the row that an address names. Letter case makes no difference. */
#pragma once

#include "schema/command.h"

/* An address with its NAME taken out: /pool/rain/play is the row /pool/NAME/play and "rain". */
struct address {
    char row[ADDRESS_SIZE];
    char name[ADDRESS_SIZE]; /* not yet checked; "" in the WORLD scope */
    enum scope scope;
};

struct address address_split(const char *text);

/* NULL, or -1, if there is no such row. */
const struct parameter *address_parameter(const struct address *address);
int address_command(const struct address *address);

/* The slot of a parameter whose member exists, or -1. */
int address_slot(const struct settings *settings, const char *text);

/* A row's address with the member's name in it. */
void address_of_member(const char *row, const char *name, char text[ADDRESS_SIZE]);

/* Says why nothing answers to an address, and suggests the nearest that does. Slow; returns false.
 */
bool address_explain(const struct settings *settings, const char *text, struct error *error);

/* The same for a pool, target, biome or scene that is not there. */
bool address_explain_member(const struct settings *settings, enum scope scope, const char *name,
                            struct error *error);
