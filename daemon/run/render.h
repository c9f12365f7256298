/* --render: the engine, the mixer and the server, called in turn on one thread as fast as they go.
 */
#pragma once

#include "config/options.h"

/* Takes over the config. SIGINT and SIGTERM end it early, with its files whole. */
bool render_run(const struct options *options, struct config *config, struct error *error);
