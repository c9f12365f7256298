/* The hours and weekdays that a pool or a scene keeps to. */
#pragma once

#include "engine/hop.h"

/* Each gives whether the member's time is now. */
bool schedule_holds_for_pool(const struct hop *hop, int member);
bool schedule_holds_for_scene(const struct hop *hop, int member);
