#include "engine/part.h"

const struct part master_part = {0};
