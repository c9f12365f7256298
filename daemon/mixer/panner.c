#include "mixer/panner.h"

#include "base/numbers.h"

#define HALF_POWER ((float)M_SQRT1_2)

enum { FILL_MONO, FILL_LEFT, FILL_RIGHT };
enum { AMBIX_W, AMBIX_Y, AMBIX_Z, AMBIX_X };
enum { MUSIC_AZIMUTH_DEGREES = 30 };

/* Within this distance the level hardly changes. */
static const float near_m = 4;
/* Within this one a sound widens, so that it can pass through the head without a jump. */
static const float head_m = 0.5f;

static void point_stereo(const float direction[3], float *gains)
{
    const float right = CLAMP(direction[AXIS_RIGHT], -1.0f, 1.0f);
    gains[0] = sqrtf((1 - right) / 2);
    gains[1] = sqrtf((1 + right) / 2);
}

/* ACN order and SN3D weights. Ambisonics has x ahead, y to the left and z up. */
static void point_ambix(const float direction[3], float *gains)
{
    gains[AMBIX_W] = 1;
    gains[AMBIX_Y] = -direction[AXIS_RIGHT];
    gains[AMBIX_Z] = direction[AXIS_UP];
    gains[AMBIX_X] = direction[AXIS_AHEAD];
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
        point_ambix(direction, gains);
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

static void init_speakers(struct panner *panner, const struct layout *layout)
{
    const float midline = 0.05f;
    float directions[CHANNELS_MAX][3] = {{0}};
    int count = 0;
    for (int channel = 0; channel < layout->channels; channel++) {
        const struct speaker *speaker = &layout->speakers[channel];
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

void panner_aim(const struct panner *panner, const struct distance_law *law, const float place[3],
                float width, int sides, struct aim *aim)
{
    float distance_m = sqrtf(direction_dot(place, place));
    float direction[3] = {0, 0, 1}, gains[BUS_CHANNELS_MAX] = {0};
    if (!isfinite(distance_m))
        distance_m = 0;
    for (int axis = 0; axis < 3 && distance_m > 1e-6f; axis++)
        direction[axis] = place[axis] / distance_m;
    width = fmaxf(CLAMP(width, 0.0f, 1.0f), 1 - distance_m / head_m);

    const float left_lag_frames = point(panner, direction, gains) * (1 - width);
    aim->lag_frames[0] = MAX(left_lag_frames, 0);
    aim->lag_frames[1] = MAX(-left_lag_frames, 0);

    /* The listener is inside a sound that fills the room, wherever its place. */
    distance_m *= 1 - width;
    aim->dullness = distance_m / (distance_m + law->air_distance_m);
    const float doublings = log2f(1 + distance_m * distance_m / (near_m * near_m)) / 2;
    const float level =
        db_to_gain(-law->rolloff_db * doublings) * blend_scale(panner, gains, width);
    const float point_level = level * (1 - width) * (sides == 2 ? HALF_POWER : 1);

    for (int side = 0; side < sides; side++) {
        const float *fill = panner->fill[sides == 2 ? FILL_LEFT + side : FILL_MONO];
        aim->channels[side] = 0;
        for (int channel = 0; channel < panner->channel_count; channel++) {
            const float gain = gains[channel] * point_level + fill[channel] * level * width;
            aim->gains[side][channel] = gain;
            if (gain != 0)
                aim->channels[side] |= channel_bit(channel);
        }
    }
}
