/* The beat periods that the tracker can follow. */
#pragma once

/* They are whole slices, from 222 BPM down to 53. */
enum { PERIOD_MIN = 27, PERIOD_COUNT = 88, PERIOD_MAX = PERIOD_MIN + PERIOD_COUNT - 1 };
