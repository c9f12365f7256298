#include "engine/part.h"

const struct part clock_part = {0};
