/* --export: writes chunks to a file for other tools. */
#pragma once

#include "config/options.h"
#include "schema/settings.h"

/* The format comes from the path's extension. */
bool export_run(const struct settings *settings, const char *path, struct chunk_area area,
                struct error *error);
