/* Listening, from input samples to what was heard. It belongs to one thread, and allocates only in
 * listener_new. No count in it is narrower than 64 bits, so it can run for months. */
#pragma once

#include "analysis/heard.h"
#include "messages/archive.h"

struct listener;

/* Returns NULL when memory is short. */
struct listener *listener_new(int rate_hz, int hop_frames);
void listener_free(struct listener *listener);

/* Takes the hop that ends at the frame `now`. `heard` starts zeroed, and is kept between calls. */
void listener_step(struct listener *listener, const float *const input[2], int64_t now,
                   const struct listen_options *options, struct heard *heard);

/* The next hop has a drop, a section or a track, whatever it sounds like. */
void listener_call(struct listener *listener, enum hit hit);

/* What takes minutes to learn. The beat is found again in seconds, and is not kept. */
void listener_save(const struct listener *listener, struct archive *archive);
void listener_load(struct listener *listener, const struct archive *archive);
