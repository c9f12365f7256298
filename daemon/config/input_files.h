/* Tells --input FILE from --input NAME=FILE, which takes the config. */
#pragma once

#include "config/options.h"

/* Sets `input` and `named_files`. The text is split only where NAME is an input of the config, so
 * any other file may have a = in its name. */
bool input_files_sort(struct options *options, const struct settings *settings,
                      struct error *error);
