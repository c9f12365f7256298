#include "engine/part.h"

const struct part spawns_part = {0};
