/* Live --input: a thread that reads a file round and round, a few seconds ahead of the JACK thread.
 */
#pragma once

#include "base/error.h"
#include "base/realtime.h"

struct file_input;

/* Returns with the first seconds read, or NULL with an error that names the path. */
struct file_input *file_input_new(const char *path, int rate_hz, struct error *error);
void file_input_free(struct file_input *input);

/* For the JACK thread: the next frames. If the disk has not kept up it gives silence, and returns
 * false. */
bool file_input_take(struct file_input *input, float *left, float *right, int frames) REALTIME;
