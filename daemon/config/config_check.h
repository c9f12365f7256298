/* What only a whole config shows: whether the names that its keys give are those of its sections.
 */
#pragma once

#include "config/config.h"

/* The error starts with the place of the key to blame. */
bool config_check(const struct config *config, enum config_fault *fault, struct error *error);

/* Puts before an error where the slot was given. Returns false. */
bool config_blame(const struct config *config, int slot, struct error *error);
