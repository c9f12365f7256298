/* Two ways for height and colours to move without a step: a timed tween, and a fader's slew. */
#pragma once

#include "base/numbers.h"
#include "engine/hop.h"
#include "messages/archive.h"

/* All zeros is a tween that has ended. */
struct tween {
    int64_t start_frame, end_frame;
};

static inline struct tween tween_from(const struct hop *hop, int64_t frame, double seconds)
{
    return (struct tween){frame, frame + hop_frames(hop, seconds)};
}

/* How far it has come at that frame: 0..1, eased at both ends. */
static inline float tween_share(const struct tween *tween, int64_t frame)
{
    if (frame >= tween->end_frame)
        return 1;
    if (frame <= tween->start_frame)
        return 0;
    return smoothstep((float)(frame - tween->start_frame) /
                      (float)(tween->end_frame - tween->start_frame));
}

static inline void tween_save(const struct tween *tween, struct archive *archive)
{
    archive_put_frame(archive, tween->start_frame);
    archive_put_frame(archive, tween->end_frame);
}

static inline void tween_load(struct tween *tween, struct record *record)
{
    tween->start_frame = record_frame(record);
    tween->end_frame = record_frame(record);
}

/* Quick enough for a blackout button, and slow enough to hide a MIDI fader's steps. */
#define SLEW_S 0.25f

/* Moves a value one hop towards its goal, at a pace that crosses 0..1 in SLEW_S. */
static inline float slew(float value, float goal)
{
    const float most = 1 / (SLEW_S * HOPS_PER_SECOND);
    return CLAMP(goal, value - most, value + most);
}

/* Unlike lerp, it gives exactly `to` at a share of 1. */
static inline float crossfade(float from, float to, float share)
{
    return from * (1 - share) + to * share;
}
