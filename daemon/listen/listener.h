/* Listening, from input samples to what was heard. It belongs to one thread, and allocates only in
 * listener_new. No count in it is narrower than 64 bits, so it can run for months. */
#pragma once

#include "listen/heard.h"

struct listener;

/* Returns NULL when memory is short. */
struct listener *listener_new(int rate_hz, int hop_frames);
void listener_free(struct listener *listener);

/* Takes the hop that ends at the frame `now`. `heard` starts zeroed, and is kept between calls. */
void listener_step(struct listener *listener, const float *const input[2], int64_t now,
                   const struct listen_options *options, struct heard *heard);
