/* aubio's beat tracker, as a source of the grid. aubio says where beats were; this runs an even
 * line through them, so that the clock can send the next one on time. */
#pragma once

#include "analysis/heard.h"

struct aubio_tracker;

/* It is fed samples at `work_rate_hz`, each of which is `frames_per_sample` of the engine's frames.
 * Every onset method is made here, so that a switch allocates nothing. NULL when memory is short.
 */
struct aubio_tracker *aubio_tracker_new(float work_rate_hz, int frames_per_sample);
void aubio_tracker_free(struct aubio_tracker *tracker);

/* Takes the samples that end at `end_frame`. After a gap or a change of method it starts afresh.
 * Unless the input is `active`, the line runs on as it was. */
void aubio_tracker_feed(struct aubio_tracker *tracker, const float *samples, int count,
                        int64_t end_frame, enum CLOCK_AUBIO_ONSET method, bool active);

/* Replaces the grid and the confidence in `heard`, which must be those of our own tracker. That one
 * still says whether there are beats at all, and where the bars begin. */
void aubio_tracker_publish(struct aubio_tracker *tracker, const struct listen_options *options,
                           struct heard *heard);
