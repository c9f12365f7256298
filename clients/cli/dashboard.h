/* The monitor's picture, laid out for whatever size the terminal has. */
#pragma once

#include "cli/mirror.h"
#include "cli/screen.h"

struct dashboard {
    struct screen *screen;
    const struct mirror *mirror;
    const char *place;        /* of the daemon */
    const char *note, *alert; /* NULL for none */
    double seconds;
};

void dashboard_draw(const struct dashboard *dashboard);
