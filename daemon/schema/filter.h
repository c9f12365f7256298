/* A client's choice of addresses: prefixes made of whole words. */
#pragma once

#include <stdbool.h>

#include "base/capacity.h"
#include "base/error.h"

enum { FILTER_PREFIXES_MAX = 64, PREFIX_SIZE = 64 };

/* Zeroed, it lets through everything but /mesh, which has to be named. The prefix / does the same.
 */
struct filter {
    int count;
    char prefixes[FILTER_PREFIXES_MAX][PREFIX_SIZE];
};

/* Adds prefixes, with commas or spaces between. */
bool filter_add(struct filter *filter, const char *list, struct error *error);
bool filter_passes(const struct filter *filter, const char *address);

/* The same for a row's address: with NAME in it, whether it passes for any member. */
bool filter_passes_row(const struct filter *filter, const char *row);

bool filter_same(const struct filter *a, const struct filter *b);

/* Whether a prefix is the address, or whole words at its start. */
bool address_is_under(const char *address, const char *prefix);

/* False, with the nearest that would do, if no address of the tables lies under a prefix. */
bool filter_knows_prefix(const char *prefix, struct error *error);
