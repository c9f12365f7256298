/* One unbroken sound of a bird: all that the mixer needs in order to sing it. */
#pragma once

#include <stdint.h>

struct syllable {
    int32_t frames;
};
