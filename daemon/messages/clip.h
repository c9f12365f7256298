/* A decoded sound. It never changes once loaded, so any thread may read it. */
#pragma once

#include <stdint.h>

/* Zero samples stand before the first frame and after the last, for interpolators to read. */
enum { CLIP_GUARD_FRAMES = 32 };

#define CLIP_SILENT_LUFS (-120.0f)

enum { CLIP_CHANNELS_MAX = 8 };

enum clip_form {
    CLIP_PLAIN,    /* mono or stereo */
    CLIP_SPEAKERS, /* each channel was meant for a speaker, at its entry in `azimuths_degrees` */
    CLIP_AMBIX,    /* first order: W, Y, Z and X, with SN3D gains */
};

/* The azimuth of a channel that has no direction: the one for low-frequency effects. */
#define CLIP_LFE_DEGREES 1000.0f

struct clip {
    const char *name;                         /* its path within the pool's folder */
    const float *channels[CLIP_CHANNELS_MAX]; /* finite samples; NULL after the last */
    int64_t frames;                           /* at least 1, and below 2^31 */
    int rate_hz;         /* the engine's, except for a while after JACK changes its rate */
    float loudness_lufs; /* integrated, after EBU R 128; CLIP_SILENT_LUFS if too quiet to tell */
    float peak;          /* the largest sample's size */
    enum clip_form form;
    int64_t silent_head_frames, silent_tail_frames; /* together, fewer than `frames` */
    float azimuths_degrees[CLIP_CHANNELS_MAX];      /* from ahead towards the right */
    /* The file's loop: from the first frame up to but without the second. Equal if it has none. */
    int64_t loop_start_frame, loop_end_frame;
};

static inline int clip_channel_count(const struct clip *clip)
{
    int count = 1;
    while (count < CLIP_CHANNELS_MAX && clip->channels[count])
        count++;
    return count;
}
