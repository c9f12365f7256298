#include "engine/part.h"

const struct part palette_part = {0};
