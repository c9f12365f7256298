#include "engine/part.h"

const struct part scenes_part = {0};
