/* The live daemon: the main thread's loop, and the starting and stopping of the others. */
#pragma once

#include "config/options.h"

/* Takes over the config. Runs until SIGTERM, SIGINT or /quit. */
bool live_run(const struct options *options, struct config *config, struct error *error);
