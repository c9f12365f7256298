#include "engine/part.h"

const struct part layers_part = {0};
