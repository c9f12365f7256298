/* The sounds. Each function makes one, from its own random stream; the caller clears the tape. */
#pragma once

#include "schema/choices.h"
#include "tape.h"

/* make/sounds.am lists as many files. */
enum { CLIPS_PER_POOL = 6 };

/* One clip of the pool that is named after a generator. */
struct tape make_clip(enum POOL_GENERATOR kind, int index, struct random *random);

/* Music that loops on a bar line. */
struct tape make_demo(struct random *random);
