#include "engine/part.h"

const struct part day_part = {0};
