#include "engine/part.h"

const struct part looks_part = {0};
