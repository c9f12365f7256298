/* Which parameters make up the look of the world, and which belong to the rig that it plays on. */
#pragma once

#include "schema/parameter.h"

/* Whether a RIG row of the tables covers it. */
bool parameter_is_rig(const struct parameter *parameter);

/* Whether a saved scene holds it: all that is live, but for the rig and the running of scenes. */
bool parameter_is_look(const struct parameter *parameter);
