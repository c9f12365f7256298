/* The daemon's tables as an OSCQuery address space. The caller owns what is returned, which is NULL
 * if memory is short. */
#pragma once

#include "web/access.h"
#include "web/daemon_state.h"

enum { OSCQUERY_ACCESS_NONE = 0, OSCQUERY_ACCESS_READ = 1, OSCQUERY_ACCESS_WRITE = 2 };

/* The node at a path with all that is under it, as a client of that level may use it. NULL if
 * there is no such node. */
json_t *oscquery_node(const struct daemon_state *state, enum access_level level, const char *path);

/* Whether nodes can have an attribute of this name. */
bool oscquery_has_attribute(const char *name);

json_t *oscquery_host_info(const struct daemon_state *state, const char *name);
