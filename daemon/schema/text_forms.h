/* The forms of text that several parameters share: names, numbers, lists and colours. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/capacity.h"
#include "base/decimal.h"
#include "base/error.h"

/* Checks a NAME and folds it to lower case. */
bool name_parse(const char *text, char name[NAME_SIZE], struct error *error);

/* Reads "#rrggbb", "#rgb" or "#rrggbbaa" colours, with spaces or commas between, as sRGB from 0 to
 * 1 with no alpha. Returns how many, or -1 if the text holds anything else or more than `most`.
 * `colours` may be NULL. */
int colours_parse(const char *text, float (*colours)[3], int most);

/* Steps `*list` past its next item and returns the item's length, which is 0 at the end. A space
 * among the separators stands for any blank. */
size_t list_next(const char **list, const char *separators, const char **item);

/* Checks that any table row may name. */
bool check_name(const char *text, struct error *error);
bool check_name_or_none(const char *text, struct error *error);
bool check_any_text(const char *text, struct error *error);

/* Copies an address in lower case, cut to fit, and without a trailing slash. */
void address_fold(const char *text, char folded[ADDRESS_SIZE]);
