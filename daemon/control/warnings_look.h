/* What a check of the warnings is given, and how it warns. Main thread. */
#pragma once

#include "control/server.h"

/* One row's look at the server. */
struct look {
    struct server *server;
    struct health *health;
    const struct settings *settings;
    const struct config *config;
    const struct live_stats *live_stats;
    double now_s;
    const char *key, *remedy; /* the row's; a check may put in a closer remedy */
};

/* Adds a warning with the look's key and remedy. */
__attribute__((format(printf, 2, 3))) void look_warn(const struct look *look, const char *format,
                                                     ...);

/* Adds to a list with commas, and cuts it at its size. */
void warnings_append(char *list, size_t size, const char *item);
