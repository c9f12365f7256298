/* The engine's table of the mixer's voices: which entry is taken until when, and where each sound
 * is as it, or the listener, moves. The mixer reports nothing back, so this is the truth. */
#pragma once

#include "engine/hop.h"
#include "engine/outbox.h"

/* Where a sound is: metres from the camera along the world's axes, at the frame when it starts. */
struct source {
    float place[3];
    float velocity[3];  /* metres a second */
    int64_t rest_frame; /* it stops moving here; 0 for never */
    bool grounded; /* it stays in the world as the camera moves, rather than travelling along */
};

/* Names one voice. Calls about a voice that has ended do nothing. */
struct voice_id {
    int index;
    uint32_t serial;
};

struct voices *voices_new(void);
void voices_free(struct voices *voices);

/* Cues a CUE_CLIP or CUE_SONG that ends by itself at `end_frame`; its index, serial and place are
 * filled in here. False, and counted, if every entry is taken. */
bool voices_start(struct outbox *outbox, const struct hop *hop, const struct cue *start,
                  const struct source *source, int64_t end_frame, struct voice_id *id);

void voices_sing(struct outbox *outbox, struct voice_id id, int64_t frame,
                 const struct syllable *syllable);
void voices_set_gain(struct outbox *outbox, struct voice_id id, int64_t frame, float gain);
void voices_set_lowpass(struct outbox *outbox, struct voice_id id, int64_t frame, float corner_hz);
void voices_set_send(struct outbox *outbox, struct voice_id id, int64_t frame, float send);
void voices_set_strength(struct outbox *outbox, struct voice_id id, int64_t frame, float strength);
/* From hop.from, a clip plays at another speed, and so has another end. */
void voices_set_speed(struct outbox *outbox, const struct hop *hop, struct voice_id id,
                      double speed, int64_t end_frame);
/* Moves a voice to a source that stands still, at its place from where the camera is now. */
void voices_set_source(struct outbox *outbox, const struct hop *hop, struct voice_id id,
                       const struct source *source);
/* The same, but it goes there from where it is, in a straight line that takes `frames`. */
void voices_move(struct outbox *outbox, const struct hop *hop, struct voice_id id,
                 const struct source *goal, int64_t frames);
void voices_stop(struct outbox *outbox, struct voice_id id, int64_t frame, int32_t fade_frames);
void voices_cancel(struct outbox *outbox, const struct hop *hop, struct voice_id id);

/* After the parts' steps: cues the moves, and frees the entries that have ended.
 */
void voices_step(struct outbox *outbox, const struct hop *hop);

/* The frame after which no cue so far reads any clip. */
int64_t voices_last_frame(const struct voices *voices);
