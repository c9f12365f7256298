/* The sounds. Each function makes one, from its own random stream; the caller clears the tape. */
#pragma once

#include "tape.h"

/* make/sounds.am lists as many files. */
enum { CLIPS_PER_POOL = 6 };

/* Beds: stereo, even from end to end, and all of one level. */
struct tape make_wind(int index, struct random *random);
struct tape make_rain(int index, struct random *random);

/* Single events, which come out of silence and go back into it. */
struct tape make_surf(int index, struct random *random);
struct tape make_crickets(int index, struct random *random);

/* Music that loops on a bar line. */
struct tape make_demo(struct random *random);
