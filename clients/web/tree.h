/* The daemon's tables as an OSCQuery address space. The caller owns what is returned, which is NULL
 * if memory is short. */
#pragma once

#include "web/gate.h"
#include "web/mirror.h"

enum { ACCESS_NONE = 0, ACCESS_READ = 1, ACCESS_WRITE = 2 };

/* The node at a path with all that is under it, as a client with that right may use it. NULL if
 * there is no such node. */
json_t *tree_node(const struct mirror *mirror, enum right right, const char *path);

/* Whether nodes can have an attribute of this name. */
bool tree_has_attribute(const char *name);

json_t *tree_host_info(const struct mirror *mirror, const char *name);
