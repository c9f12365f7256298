#include "engine/part.h"

const struct part camera_part = {0};
