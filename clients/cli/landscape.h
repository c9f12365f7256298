/* The monitor's window on the world: sky, the terrain's profile, and the spheres in front. */
#pragma once

#include "cli/dashboard.h"

void landscape_draw(const struct dashboard *dashboard, int top, int rows);
