#include "engine/part.h"

const struct part birds_part = {0};
