/* The monitor's picture, laid out for whatever size the terminal has. */
#pragma once

#include "cli/screen.h"
#include "cli/world_state.h"

struct dashboard {
    struct screen *screen;
    const struct world_state *world;
    const char *daemon_name;
    const char *note, *alert; /* NULL for none */
    double now_s;             /* on the monotonic clock */
};

void dashboard_draw(const struct dashboard *dashboard);
