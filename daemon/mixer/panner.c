#include "mixer/panner.h"

#include <assert.h>

#include "base/numbers.h"

#define HALF_POWER ((float)M_SQRT1_2)

enum { MUSIC_AZIMUTH_DEGREES = 30 };

/* Within this distance the level hardly changes. */
static const float near_m = 4;
/* Within this one a sound widens, so that it can pass through the head without a jump. */
static const float head_m = 0.5f;
/* A sound gets this much more reverb for each doubling of its distance, up to a limit. */
static const float wetter_db = 2.25f, wetter_max_db = 12;

static void point_stereo(const float direction[3], float *gains)
{
    const float right = CLAMP(direction[AXIS_RIGHT], -1.0f, 1.0f);
    gains[0] = sqrtf((1 - right) / 2);
    gains[1] = sqrtf((1 + right) / 2);
}

static void point_speakers(const struct panner *panner, const float direction[3], float *gains)
{
    float panned[CHANNELS_MAX];
    vbap_pan(&panner->vbap, direction, panned);
    for (int speaker = 0; speaker < panner->vbap.speakers; speaker++)
        gains[panner->speaker_channels[speaker]] = panned[speaker];
}

/* Filters that are in phase add up as amplitudes, so the weights add up to 1, not their squares.
 * Returns the left ear's lag. */
static float point_binaural(const struct panner *panner, const float direction[3], float *gains)
{
    float sum = 0, lag_frames = 0;
    vbap_pan(&panner->vbap, direction, gains);
    for (int i = 0; i < HRTF_DIRECTIONS; i++)
        sum += gains[i];
    for (int i = 0; i < HRTF_DIRECTIONS; i++) {
        gains[i] /= sum;
        gains[EAR_CHANNELS + i] = gains[i];
        lag_frames += gains[i] * panner->left_lag_frames[i];
    }
    return lag_frames;
}

/* Sets the gains, which start at 0, of a point in that direction. Returns the left ear's lag. */
static float point(const struct panner *panner, const float direction[3], float *gains)
{
    if (panner->kind == MIX_LAYOUT_BINAURAL)
        return point_binaural(panner, direction, gains);
    if (panner->kind == MIX_LAYOUT_STEREO)
        point_stereo(direction, gains);
    else if (panner->kind == MIX_LAYOUT_AMBIX)
        ambix_encode(direction, gains);
    else
        point_speakers(panner, direction, gains);
    return 0;
}

/* `left` is the share of a stereo clip's left channel in what this channel gets. */
static void fill_channel(struct panner *panner, int channel, float gain, float left)
{
    panner->fill[FILL_MONO][channel] = gain;
    panner->fill[FILL_LEFT][channel] = gain * left / HALF_POWER;
    panner->fill[FILL_RIGHT][channel] = gain * (1 - left) / HALF_POWER;
}

/* A stereo pair gets two cardioid microphones, back to back. */
static void init_ambix_fill(struct panner *panner)
{
    const float cardioid = sqrtf(3.0f / 8);
    float gains[AMBIX_CHANNELS][CHANNELS_MAX] = {
        [AMBIX_W] = {cardioid, cardioid}, [AMBIX_Y] = {cardioid, -cardioid}};
    if (panner->kind != MIX_LAYOUT_STEREO)
        ambix_decoder(&panner->vbap, gains);
    for (int side = 0; side < AMBIX_CHANNELS; side++)
        for (int speaker = 0; speaker < panner->vbap.speakers; speaker++)
            panner->ambix_fill[side][panner->speaker_channels[speaker]] = gains[side][speaker];
}

static void init_speakers(struct panner *panner, const struct layout *layout)
{
    const float midline = 0.05f;
    float directions[CHANNELS_MAX][3] = {{0}};
    int count = 0;
    for (int channel = 0; channel < layout->channels; channel++) {
        const struct speaker *speaker = &layout->speakers[channel];
        if (speaker->role == SPEAKER_LFE)
            panner->lfe_channels |= channel_bit(channel);
        if (speaker->role != SPEAKER_PLACED)
            continue;
        direction_from_angles(speaker->azimuth_degrees, speaker->elevation_degrees,
                              directions[count]);
        panner->speaker_channels[count++] = channel;
    }
    vbap_init(&panner->vbap, (const float *)directions, count);
    for (int i = 0; i < count; i++) {
        const float right = directions[i][AXIS_RIGHT];
        fill_channel(panner, panner->speaker_channels[i], 1 / sqrtf((float)count),
                     fabsf(right) < midline ? 0.5f : (float)(right < 0));
    }
    init_ambix_fill(panner);
}

static void init_binaural(struct panner *panner, const struct hrtf *hrtf)
{
    panner->channel_count = BUS_CHANNELS_MAX;
    vbap_init(&panner->vbap, (const float *)hrtf->directions, HRTF_DIRECTIONS);
    memcpy(panner->left_lag_frames, hrtf->left_lag_frames, sizeof panner->left_lag_frames);
    fill_channel(panner, EAR_DIRECT_CHANNEL, HALF_POWER, 1);
    fill_channel(panner, EAR_CHANNELS + EAR_DIRECT_CHANNEL, HALF_POWER, 0);
}

/* A wide sound has no direction, and a stereo clip's channels come from the two sides. */
static void init_ambix(struct panner *panner)
{
    fill_channel(panner, AMBIX_W, 1, 0.5f);
    panner->fill[FILL_LEFT][AMBIX_Y] = HALF_POWER;
    panner->fill[FILL_RIGHT][AMBIX_Y] = -HALF_POWER;
    for (int channel = 0; channel < AMBIX_CHANNELS; channel++)
        panner->ambix_fill[channel][channel] = 1;
}

static void init_passthrough(struct panner *panner)
{
    const enum MIX_LAYOUT kind = panner->kind;
    for (int side = 0; side < 2; side++) {
        float direction[3];
        direction_from_angles(side ? MUSIC_AZIMUTH_DEGREES : -MUSIC_AZIMUTH_DEGREES, 0, direction);
        if (kind == MIX_LAYOUT_RING8 || kind == MIX_LAYOUT_AMBIX || kind == MIX_LAYOUT_CUSTOM)
            point(panner, direction, panner->passthrough_gains[side]);
        else
            panner->passthrough_gains[side][side] = 1;
    }
}

void panner_init(struct panner *panner, const struct layout *layout, const struct hrtf *hrtf)
{
    memset(panner, 0, sizeof *panner);
    panner->kind = layout->kind;
    panner->channel_count = layout->channels;
    if (layout->kind == MIX_LAYOUT_BINAURAL)
        init_binaural(panner, hrtf);
    else if (layout->kind == MIX_LAYOUT_AMBIX)
        init_ambix(panner);
    else
        init_speakers(panner, layout);
    init_passthrough(panner);
}

/* What keeps the power of a blend of point and fill the same at every width. In AmbiX and at the
 * ears, the blend keeps its level by itself. */
static float blend_scale(const struct panner *panner, const float *gains, float width)
{
    if (panner->kind == MIX_LAYOUT_AMBIX || panner->kind == MIX_LAYOUT_BINAURAL)
        return 1;
    float power = 0;
    for (int channel = 0; channel < panner->channel_count; channel++) {
        const float gain = lerp(gains[channel], panner->fill[FILL_MONO][channel], width);
        power += gain * gain;
    }
    return 1 / sqrtf(power);
}

struct spread panner_spread(const struct panner *panner, const struct clip_cue *cue)
{
    struct spread spread = {.sides = 2, .width = cue->width, .decorrelate = cue->decorrelate};
    if (cue->generator != POOL_GENERATOR_NONE)
        return spread;
    spread.form = cue->clip->form;
    spread.sides = clip_channel_count(cue->clip);
    assert(spread.form != CLIP_PLAIN || spread.sides <= 2);
    assert(spread.form != CLIP_AMBIX || spread.sides == AMBIX_CHANNELS);
    if (spread.form == CLIP_AMBIX && panner->kind == MIX_LAYOUT_BINAURAL)
        spread.sides = AMBIX_BEAMS;
    if (spread.form != CLIP_PLAIN)
        spread.decorrelate = false;
    memcpy(spread.azimuths_degrees, cue->clip->azimuths_degrees, sizeof spread.azimuths_degrees);
    return spread;
}

/* A side's share in the mono sum, which is what a point and the reverb get. */
static float mono_share(const struct spread *spread, int side)
{
    if (spread->form == CLIP_AMBIX && spread->sides == AMBIX_BEAMS)
        return 1 / AMBIX_BEAM_SUM;
    if (spread->form == CLIP_AMBIX)
        return side == AMBIX_W ? 1 : 0;
    if (spread->form == CLIP_SPEAKERS && spread->azimuths_degrees[side] == CLIP_LFE_DEGREES)
        return 0;
    return spread->sides == 2 ? HALF_POWER : 1 / sqrtf((float)spread->sides);
}

/* Sets the gains, which start at 0, of a clip's channel that was meant for a speaker. Returns the
 * left ear's lag. */
static float fill_from_azimuth(const struct panner *panner, float azimuth_degrees, float *gains)
{
    if (azimuth_degrees == CLIP_LFE_DEGREES) {
        for (uint64_t channels = panner->lfe_channels; channels;)
            gains[channels_take(&channels)] = 1 / (float)__builtin_popcountll(panner->lfe_channels);
        return 0;
    }
    float direction[3];
    direction_from_angles(azimuth_degrees, 0, direction);
    /* What lies beyond a stereo pair's speaker goes to that one alone. */
    if (panner->kind == MIX_LAYOUT_STEREO)
        direction[AXIS_RIGHT] /= sinf(MUSIC_AZIMUTH_DEGREES * RADIANS_PER_DEGREE);
    return point(panner, direction, gains);
}

/* A side's gains at full width, which may be in `scratch`. */
static const float *fill_of(const struct panner *panner, const struct spread *spread, int side,
                            float scratch[BUS_CHANNELS_MAX], float *left_lag_frames)
{
    *left_lag_frames = 0;
    if (spread->form == CLIP_PLAIN)
        return panner->fill[spread_fill(spread, side)];
    if (spread->form == CLIP_AMBIX && panner->kind != MIX_LAYOUT_BINAURAL)
        return panner->ambix_fill[side];
    memset(scratch, 0, BUS_CHANNELS_MAX * sizeof *scratch);
    if (spread->form == CLIP_AMBIX) {
        float direction[3];
        ambix_beam_direction(side, direction);
        *left_lag_frames = point(panner, direction, scratch);
    } else {
        *left_lag_frames = fill_from_azimuth(panner, spread->azimuths_degrees[side], scratch);
    }
    return scratch;
}

void panner_aim(const struct panner *panner, const struct distance_law *law, const float place[3],
                const struct spread *spread, struct aim *aim)
{
    float distance_m = sqrtf(direction_dot(place, place));
    float direction[3] = {0, 0, 1}, gains[BUS_CHANNELS_MAX] = {0};
    if (!isfinite(distance_m))
        distance_m = 0;
    for (int axis = 0; axis < 3 && distance_m > 1e-6f; axis++)
        direction[axis] = place[axis] / distance_m;
    const float width = fmaxf(CLAMP(spread->width, 0.0f, 1.0f), 1 - distance_m / head_m);
    const float point_lag_frames = point(panner, direction, gains) * (1 - width);

    /* The listener is inside a sound that fills the room, wherever its place. */
    distance_m *= 1 - width;
    aim->dullness = distance_m / (distance_m + law->air_distance_m);
    const float doublings = log2f(1 + distance_m * distance_m / (near_m * near_m)) / 2;
    const float distance_gain = db_to_gain(-law->rolloff_db * doublings);
    const float wetness = db_to_gain(MIN(wetter_db * doublings, wetter_max_db));
    /* A point and what has been through the decorrelator add up as powers. */
    const float level = distance_gain * (spread->decorrelate ? 1 / hypotf(1 - width, width)
                                                             : blend_scale(panner, gains, width));
    const float fill_width = spread->decorrelate ? 0 : width;

    for (int side = 0; side < spread->sides; side++) {
        struct side_aim *heard = &aim->sides[side];
        float scratch[BUS_CHANNELS_MAX], fill_lag_frames;
        const float *fill = fill_of(panner, spread, side, scratch, &fill_lag_frames);
        const float left_lag_frames = point_lag_frames + fill_lag_frames * width;
        const float share = mono_share(spread, side), point_level = level * (1 - width) * share;
        heard->lag_frames[0] = MAX(left_lag_frames, 0);
        heard->lag_frames[1] = MAX(-left_lag_frames, 0);
        heard->reverb_send = distance_gain * wetness * share;
        heard->decorrelator_send = level * (width - fill_width);
        heard->channels = 0;
        for (int channel = 0; channel < panner->channel_count; channel++) {
            const float gain = gains[channel] * point_level + fill[channel] * level * fill_width;
            heard->gains[channel] = gain;
            if (gain != 0)
                heard->channels |= channel_bit(channel);
        }
    }
}
