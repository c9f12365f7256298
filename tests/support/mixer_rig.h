/* A mixer with its ring and a recording of what it has played. */
#pragma once

#include <stdlib.h>

#include "base/cpu.h"
#include "base/numbers.h"
#include "files/sofa.h"
#include "mixer/mixer.h"
#include "support/unit.h"

struct rig {
    struct layout layout;
    struct mixer *mixer;
    struct ring *cues;
    int played;
    float *out[CHANNELS_MAX];
    const float *input, *backing; /* as long as the recording, for both sides; or NULL */
};

static inline bool rig_layout(struct layout *layout, enum MIX_LAYOUT kind, const char *speakers,
                              struct error *error)
{
    static struct settings settings;
    int slot;
    settings.numbers[PARAM_MIX_LAYOUT] = kind;
    settings.config_texts[PARAM_MIX_SPEAKERS] = speakers;
    return layout_init(layout, &settings, &slot, error);
}

/* A head whose ears differ by a gain and a lag, so that no test needs a SOFA file. */
static inline void rig_hrtf(struct hrtf *hrtf, int rate_hz)
{
    enum { MEASURED_HZ = 48000, FRAMES = 64 };
    static float responses[HRTF_DIRECTIONS][2][FRAMES];
    struct hrtf_measurements measured = {.rate_hz = MEASURED_HZ, .frames = FRAMES};
    hrtf_directions(hrtf->directions);
    for (int i = 0; i < HRTF_DIRECTIONS; i++)
        for (int ear = 0; ear < 2; ear++) {
            const float facing = (ear ? 1.0f : -1.0f) * hrtf->directions[i][AXIS_RIGHT];
            responses[i][ear][10] = 1 + 0.5f * facing;
            responses[i][ear][14] = 0.3f * hrtf->directions[i][AXIS_UP];
            measured.responses[i][ear] = responses[i][ear];
            measured.delay_frames[i][ear] = 16 - 16 * facing;
        }
    assert_true(hrtf_design(hrtf, &measured, rate_hz));
}

/* `speakers` are those of a custom layout. */
static inline struct rig rig_of_speakers(enum MIX_LAYOUT kind, const char *speakers, int rate_hz,
                                         int64_t first_frame, int frames)
{
    static struct hrtf hrtf;
    struct rig rig = {.cues = ring_new(sizeof(struct cue), 1 << 14)};
    struct error error;
    const bool binaural = kind == MIX_LAYOUT_BINAURAL;
    assert_true(rig_layout(&rig.layout, binaural ? MIX_LAYOUT_STEREO : kind, speakers, &error));
    rig.layout.kind = kind;
    if (binaural)
        rig_hrtf(&hrtf, rate_hz);
    rig.mixer = mixer_new(&rig.layout, binaural ? &hrtf : NULL, rate_hz, first_frame, 0);
    assert_non_null(rig.mixer);
    for (int channel = 0; channel < CHANNELS_MAX; channel++)
        rig.out[channel] = calloc(channel < rig.layout.channels ? frames : 1, sizeof(float));
    cpu_flush_denormals();
    return rig;
}

static inline struct rig rig_new(enum MIX_LAYOUT kind, int rate_hz, int64_t first_frame, int frames)
{
    return rig_of_speakers(kind, "-40 lfe 50/20", rate_hz, first_frame, frames);
}

static inline void rig_clear(struct rig *rig)
{
    for (int channel = 0; channel < CHANNELS_MAX; channel++)
        free(rig->out[channel]);
    mixer_free(rig->mixer);
    ring_free(rig->cues);
}

static inline void rig_cue(struct rig *rig, struct cue cue)
{
    assert_true(ring_push(rig->cues, &cue));
}

static inline void rig_play(struct rig *rig, int frames)
{
    float *outputs[CHANNELS_MAX];
    const float *input[2], *backing[2];
    for (int channel = 0; channel < rig->layout.channels; channel++)
        outputs[channel] = rig->out[channel] + rig->played;
    input[0] = input[1] = rig->input ? rig->input + rig->played : NULL;
    backing[0] = backing[1] = rig->backing ? rig->backing + rig->played : NULL;
    mixer_run(rig->mixer, rig->cues, rig->input ? input : NULL, rig->backing ? backing : NULL,
              outputs, frames);
    rig->played += frames;
}

/* The greatest magnitude on any channel; infinite if a sample is not finite. */
static inline float rig_peak(const struct rig *rig, int from, int until)
{
    float peak = 0;
    for (int channel = 0; channel < rig->layout.channels; channel++)
        for (int i = from; i < until; i++)
            peak = isnan(rig->out[channel][i]) ? INFINITY : MAX(peak, fabsf(rig->out[channel][i]));
    return peak;
}

/* The greatest second difference: tiny for a low tone, and as large as the step of a click. */
static inline float rig_roughness(const struct rig *rig)
{
    float most = 0;
    for (int channel = 0; channel < rig->layout.channels; channel++)
        for (const float *at = rig->out[channel] + 2; at < rig->out[channel] + rig->played; at++)
            most = fmaxf(most, fabsf(at[0] - 2 * at[-1] + at[-2]));
    return most;
}

/* A cosine with its guards, in both channels if it is stereo. */
static inline struct clip tone_new(double turns_per_frame, float level, int frames, bool stereo)
{
    float *samples = calloc(frames + 2 * CLIP_GUARD_FRAMES, sizeof *samples);
    samples += CLIP_GUARD_FRAMES;
    for (int i = 0; i < frames; i++)
        samples[i] = level * (float)cos(2 * M_PI * turns_per_frame * i);
    return (struct clip){.channels = {samples, stereo ? samples : NULL}, .frames = frames};
}

static inline void tone_clear(struct clip *clip)
{
    free((float *)clip->channels[0] - CLIP_GUARD_FRAMES);
}

static inline struct cue master_at(int64_t frame, float voices, float input, float backing)
{
    return (struct cue){.frame = frame,
                        .kind = CUE_MASTER,
                        .master = {.gains = {[STEM_CLIPS] = voices,
                                             [STEM_BIRDS] = voices,
                                             [STEM_TEST] = voices,
                                             [STEM_INPUT] = input,
                                             [STEM_BACKING] = backing},
                                   .law = {.rolloff_db = 3, .air_distance_m = 40}}};
}
