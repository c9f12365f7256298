/* Plays cues. The samples depend on the cues and the input alone, never on the size of the blocks
 * in which they are asked for. After `mixer_new` it belongs to the thread that runs it. */
#pragma once

#include "base/error.h"
#include "base/realtime.h"
#include "base/ring.h"
#include "messages/cue.h"
#include "mixer/hrtf.h"
#include "schema/layout.h"

/* The mixer may work this far ahead of the frames it hands out, so a cue is on time when it is in
 * the ring that much before its frame is asked for. */
enum { MIXER_AHEAD_MS = 8 };

struct mixer;

/* `hrtf` holds the filters of a binaural layout, is NULL otherwise, and is not kept. The first
 * frame to be played is `first_frame`. Each bus, beside the main outputs, has the layout's channels
 * and a limiter of its own. Returns NULL when memory is short. */
struct mixer *mixer_new(const struct layout *layout, const struct hrtf *hrtf, int rate_hz,
                        int64_t first_frame, int bus_count);
void mixer_free(struct mixer *mixer);

/* Takes cues from the ring and fills the layout's channels, and then each bus's, with the next
 * `frames` frames. `input` is the live input, heard only as far as the master passes it through; it
 * may hold any bits. `backing` is music to be heard at its own level. Either may be NULL. */
void mixer_run(struct mixer *mixer, struct ring *cues, const float *const input[2],
               const float *const backing[2], float *const *outputs, int frames) REALTIME;

/* Cues that came after their frame had been mixed. Any thread. */
uint32_t mixer_late_cues(const struct mixer *mixer);
