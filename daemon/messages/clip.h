/* A decoded sound. It never changes once loaded, so any thread may read it. */
#pragma once

#include <stdint.h>

/* Zero samples stand before the first frame and after the last, for interpolators to read. */
enum { CLIP_GUARD_FRAMES = 32 };

#define CLIP_SILENT_LUFS (-120.0f)

struct clip {
    const char *name;         /* its path within the pool's folder */
    const float *channels[2]; /* finite samples; a mono clip has NULL for the second */
    int64_t frames;           /* at least 1, and below 2^31 */
    int rate_hz;              /* the engine's, except for a while after JACK changes its rate */
    float loudness_lufs; /* integrated, after EBU R 128; CLIP_SILENT_LUFS if too quiet to tell */
    float peak;          /* the largest sample's size */
    int64_t silent_head_frames, silent_tail_frames; /* together, fewer than `frames` */
};
