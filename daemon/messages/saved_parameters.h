/* The live parameters as records of a saved state: `set ADDRESS VALUE`. Whichever thread has the
 * archive. */
#pragma once

#include "messages/archive.h"
#include "schema/settings.h"

#define SAVED_PARAMETER_KEY "set"

void saved_parameters_write(const struct settings *settings, struct archive *archive);

/* Reads the fields of one such record. The address may name a pool, target, biome or scene that the
 * config no longer has, which is no fault. */
bool saved_parameter_read(struct record *record, const char **address, struct value *value,
                          struct error *error);

/* What loading a state does to a slot that it does not name, given all those that it does. The slot
 * gets the value that does nothing, so that an older state plays as it did. A member that the state
 * lacks altogether keeps its config, but for rows with an IDLE value. False leaves the slot alone.
 */
bool saved_parameter_idle(const struct settings *settings, const bool named[SLOT_COUNT], int slot,
                          struct value *value);
