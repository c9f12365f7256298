/* Answers about what the loaded config says. Main thread. */
#pragma once

#include "config/config.h"
#include "control/replies.h"
#include "schema/command.h"

/* /config/get */
void config_queries_value(struct replies *replies, const struct config *config,
                          const struct command *command);

/* /mod/list */
void config_queries_mods(struct replies *replies, const struct config *config,
                         const struct command *command);
