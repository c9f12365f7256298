#include "engine/part.h"

const struct part hearing_part = {0};
