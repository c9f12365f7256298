#include "engine/part.h"

const struct part clips_part = {0};
