/* The latency that is made up for. All of it is 0 in a render, and without /jack/compensate. */
#pragma once

#include "messages/live_stats.h"
#include "schema/settings.h"

struct latency {
    int playback_frames; /* from a frame of the time line until it is heard */
    int capture_frames;  /* from a sound at the card's input until its frame */
    /* The music came through a capture port and we do not pass it on, so it has been heard already.
     * Any other music is still on its way to the speakers, beside our own sound. */
    bool music_is_outside;
};

static inline struct latency latency_in_force(const struct live_stats *live_stats,
                                              const struct settings *settings)
{
    if (!settings_integer(settings, PARAM_JACK_COMPENSATE))
        return (struct latency){0};
    const int capture_frames = live_stats->capture_latency_frames;
    const bool passes_input =
        settings_number(settings, PARAM_MIX_INPUT_DB) > parameter_of_slot(PARAM_MIX_INPUT_DB)->min;
    return (struct latency){.playback_frames = live_stats->playback_latency_frames,
                            .capture_frames = capture_frames,
                            .music_is_outside = capture_frames > 0 && !passes_input};
}

/* How far before its frame in the input we must play a beat, to be heard together with it. */
static inline int latency_round_trip_frames(const struct latency *latency)
{
    return latency->music_is_outside ? latency->capture_frames + latency->playback_frames : 0;
}
