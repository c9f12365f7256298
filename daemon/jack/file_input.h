/* Live --input: a thread that reads a file round and round, a few seconds ahead of the JACK thread.
 */
#pragma once

#include "base/error.h"
#include "base/realtime.h"

struct music_loop;

/* Returns with the first seconds read, or NULL with a problem that names the path. */
struct music_loop *music_loop_new(const char *path, int rate_hz, struct problem *problem);
void music_loop_free(struct music_loop *loop);

/* The next frames. If the disk has not kept up it gives silence, and returns false. */
bool music_loop_take(struct music_loop *loop, float *left, float *right, int frames) REALTIME;
