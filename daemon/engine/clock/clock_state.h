/* The clock part's state, which its files share. */
#pragma once

#include "engine/clock/beat_history.h"
#include "engine/clock/clock_fixed.h"
#include "engine/clock/clock_midi.h"
#include "engine/clock/clock_remote.h"
#include "engine/clock/clock_sources.h"
#include "engine/clock/clock_steady.h"
#include "engine/clock/clock_transport.h"
#include "engine/clock/corrections.h"

struct clock {
    const struct clock_source *source; /* NULL until the first refresh */
    struct grid fixed;                 /* its beat is the next to be decided */
    struct taps taps;
    struct follower follower;
    struct remote remote;
    struct midi_follower midi;
    struct steady steady;
    enum clock_state state;
    struct discontinuity discontinuity; /* noted by the source, and reset by the clock */
    struct corrections corrections;
    struct beat_history history;
    double offset_frames;
    struct range bpm_range;
    /* A drop whose phrase has no beat yet. */
    bool drop_waits;
    int64_t drop_frame;
    /* For the next beat only. */
    bool new_source, jumped;
    double owed_frames; /* how far before the span it may lie */
};

static inline double bpm_of(const struct hop *hop, double beat_frames)
{
    return 60.0 * hop->rate_hz / beat_frames;
}

static inline double fixed_beat_frames(const struct hop *hop)
{
    return 60.0 * hop->rate_hz / settings_number(hop->settings, PARAM_CLOCK_BPM);
}
