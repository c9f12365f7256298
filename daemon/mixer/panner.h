/* Turns a place into the gain of each channel of the bus. These are the output channels, but for
 * binaural output, where each ear has one for each head-related filter and one that goes straight
 * in. */
#pragma once

#include "messages/cue.h"
#include "mixer/ambix.h"
#include "mixer/bus.h"
#include "mixer/hrtf.h"
#include "mixer/vbap.h"
#include "schema/layout.h"

enum { EAR_CHANNELS = BUS_CHANNELS_MAX / 2, EAR_DIRECT_CHANNEL = HRTF_DIRECTIONS };

_Static_assert(HRTF_DIRECTIONS + 1 == EAR_CHANNELS,
               "an ear has its filters and the direct channel");
_Static_assert((int)HRTF_DIRECTIONS <= CHANNELS_MAX, "the filters are panned between as speakers");
_Static_assert((int)CHANNELS_MAX <= BUS_CHANNELS_MAX, "a bus has room for every output");

/* A voice's sides are the signals that it is heard as: as a rule, the channels of its clip. */
enum { SIDES_MAX = CLIP_CHANNELS_MAX };
_Static_assert((int)AMBIX_BEAMS <= SIDES_MAX, "on headphones, an AmbiX clip's sides are its beams");

/* What fills the speakers: a mono sound, or a stereo one's left or right. */
enum { FILL_MONO, FILL_LEFT, FILL_RIGHT, FILLS };

/* How a voice's sides are spread. */
struct spread {
    int sides;
    float width;
    bool decorrelate; /* only a plain form is */
    enum clip_form form;
    float azimuths_degrees[SIDES_MAX]; /* of CLIP_SPEAKERS */
};

/* How one side is heard. */
struct side_aim {
    uint64_t channels;   /* those with a gain */
    float lag_frames[2]; /* of each ear, when binaural */
    float reverb_send, decorrelator_send;
    float gains[BUS_CHANNELS_MAX];
};

/* How one voice is heard. */
struct aim {
    float dullness; /* 0..1: how much of the treble is gone */
    struct side_aim sides[SIDES_MAX];
};

struct panner {
    enum MIX_LAYOUT kind;
    int channel_count;
    struct vbap vbap;
    int speaker_channels[CHANNELS_MAX]; /* of the panning's speakers */
    float left_lag_frames[HRTF_DIRECTIONS];
    uint64_t lfe_channels;
    float fill[FILLS][BUS_CHANNELS_MAX];                /* the gains at full width */
    float ambix_fill[AMBIX_CHANNELS][BUS_CHANNELS_MAX]; /* those of an AmbiX clip, but to ears */
    /* What each output channel gets of the music's left and right. */
    float passthrough_gains[2][CHANNELS_MAX];
};

void panner_init(struct panner *panner, const struct layout *layout, const struct hrtf *hrtf);

/* The spread of the cue's clip or generator. */
struct spread panner_spread(const struct panner *panner, const struct clip_cue *cue);

void panner_aim(const struct panner *panner, const struct distance_law *law, const float place[3],
                const struct spread *spread, struct aim *aim);

/* Which of the FILLS a side of a plain sound is. */
static inline int spread_fill(const struct spread *spread, int side)
{
    return spread->sides == 2 ? FILL_LEFT + side : FILL_MONO;
}
