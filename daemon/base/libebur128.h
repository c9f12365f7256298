/* Includes libebur128, whose header takes the tag `error` for an enum of its own. */
#pragma once

#define error ebur128_error
#include <ebur128.h>
#undef error
