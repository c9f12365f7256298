/* Turns a place into the gain of each channel of the bus. These are the output channels, but for
 * binaural output, where each ear has one for each head-related filter and one that goes straight
 * in. */
#pragma once

#include "messages/cue.h"
#include "mixer/bus.h"
#include "mixer/hrtf.h"
#include "mixer/vbap.h"
#include "schema/layout.h"

enum { EAR_CHANNELS = BUS_CHANNELS_MAX / 2, EAR_DIRECT_CHANNEL = HRTF_DIRECTIONS };

_Static_assert(HRTF_DIRECTIONS + 1 == EAR_CHANNELS,
               "an ear has its filters and the direct channel");
_Static_assert((int)HRTF_DIRECTIONS <= CHANNELS_MAX, "the filters are panned between as speakers");
_Static_assert((int)CHANNELS_MAX <= BUS_CHANNELS_MAX, "a bus has room for every output");

/* How one voice is heard. Its sides are a stereo clip's channels; anything else has one. */
struct aim {
    uint64_t channels[2]; /* for each side, those with a gain */
    float gains[2][BUS_CHANNELS_MAX];
    float dullness;      /* 0..1: how much of the treble is gone */
    float lag_frames[2]; /* of each ear, when binaural */
};

struct panner {
    enum MIX_LAYOUT kind;
    int channel_count;
    struct vbap vbap;
    int speaker_channels[CHANNELS_MAX]; /* of the panning's speakers */
    float left_lag_frames[HRTF_DIRECTIONS];
    /* The gains at full width: for a mono sound, then a stereo clip's left and right. */
    float fill[3][BUS_CHANNELS_MAX];
    /* What each output channel gets of the music's left and right. */
    float passthrough_gains[2][CHANNELS_MAX];
};

void panner_init(struct panner *panner, const struct layout *layout, const struct hrtf *hrtf);

void panner_aim(const struct panner *panner, const struct distance_law *law, const float place[3],
                float width, int sides, struct aim *aim);
