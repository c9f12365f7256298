/* The bridge as a whole. One thread serves, and all its parts but discovery belong to that. */
#pragma once

#include "web/options.h"

/* Serves until SIGTERM or SIGINT. */
bool bridge_run(const struct web_options *options, struct error *error);
