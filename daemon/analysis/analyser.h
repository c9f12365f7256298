/* Listening, from input samples to what was heard. It belongs to one thread, and allocates only in
 * analyser_new. No count in it is narrower than 64 bits, so it can run for months. */
#pragma once

#include "analysis/heard.h"
#include "messages/archive.h"

struct analyser;

/* Returns NULL when memory is short. */
struct analyser *analyser_new(int rate_hz, int hop_frames);
void analyser_free(struct analyser *analyser);

/* Takes the hop that ends at the frame `now`. `heard` starts zeroed, and is kept between calls. */
void analyser_step(struct analyser *analyser, const float *const input[2], int64_t now,
                   const struct listen_options *options, struct heard *heard);

/* After a gap in the hops, or a change of input: the next sound starts a new tracker. */
void analyser_sleep(struct analyser *analyser);

/* The next hop has a drop, a section or a track, whatever it sounds like. */
void analyser_call(struct analyser *analyser, enum hit hit);

/* What takes minutes to learn. The beat is found again in seconds, and is not kept. */
void analyser_save(const struct analyser *analyser, const struct heard *heard,
                   struct archive *archive);
void analyser_load(struct analyser *analyser, struct heard *heard, const struct archive *archive);
