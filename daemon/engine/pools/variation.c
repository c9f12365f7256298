#include "engine/pools/variation.h"

#include "base/numbers.h"
#include "engine/surroundings.h"

/* The least fades, against clicks. A clip that starts from nothing keeps its attack whole. */
#define DECLICK_IN_S 0.002f
#define DECLICK_OUT_S 0.005f
#define QUIET_START_SHARE 0.002f /* of the clip's peak */

/* Matching lifts a clip no further than this, nor its peak past twice full scale. */
#define MATCH_BOOST_MAX_DB 48.0f
#define MATCH_PEAK_MAX 2.0f

/* The range of a pool's pitch, which following the key does not widen. */
#define POOL_SEMITONES_MAX 24.0f

static const struct clip *clip_of(const struct variation *variation, const struct hop *hop,
                                  int member)
{
    return hop->pools->members[member].clips[variation->clip];
}

static float draw_spread(const struct settings *settings, int slot, struct random *random)
{
    const float spread = settings_number(settings, slot);
    return random_bell(random, -spread, spread);
}

/* The three shares run from 0 to 1 across the region: round, outwards and up. */
static struct source place_in_region(const struct hop *hop, int member, float round_share,
                                     float out_share, float up_share)
{
    const struct settings *settings = hop->settings;
    const int anchor = settings_integer(settings, PARAM_POOL_ANCHOR + member);
    struct source source = {.grounded = true};
    if (anchor == POOL_ANCHOR_COAST && surroundings_coast(hop, source.place))
        return source;

    const struct range distances = settings_range(settings, PARAM_POOL_DISTANCE_MIN + member,
                                                  PARAM_POOL_DISTANCE_MAX + member);
    const struct range heights =
        settings_range(settings, PARAM_POOL_HEIGHT_MIN + member, PARAM_POOL_HEIGHT_MAX + member);
    const float degrees = settings_number(settings, PARAM_POOL_BEARING + member) +
                          settings_number(settings, PARAM_POOL_ARC + member) * (round_share - 0.5f);
    const float distance_m = lerp(distances.low, distances.high, out_share);
    return (struct source){.place = {distance_m * sinf(degrees * RADIANS_PER_DEGREE),
                                     lerp(heights.low, heights.high, up_share),
                                     distance_m * cosf(degrees * RADIANS_PER_DEGREE)},
                           .grounded = anchor == POOL_ANCHOR_WORLD};
}

static bool starts_abruptly(const struct clip *clip)
{
    const float quiet = QUIET_START_SHARE * clip->peak;
    return fabsf(clip->channels[0][0]) > quiet ||
           (clip->channels[1] && fabsf(clip->channels[1][0]) > quiet);
}

static struct variation variation_begin(const struct hop *hop, int member, int clip,
                                        struct random *random)
{
    const float semitones = draw_spread(hop->settings, PARAM_POOL_PITCH_SPREAD + member, random);
    return (struct variation){.clip = clip, .pitch = exp2f(semitones / 12)};
}

struct variation variation_draw(const struct hop *hop, int member, int clip, struct random *random)
{
    const struct settings *settings = hop->settings;
    struct variation variation = variation_begin(hop, member, clip, random);
    variation.varied_db = draw_spread(settings, PARAM_POOL_GAIN_SPREAD_DB + member, random);
    variation.width = settings_number(settings, PARAM_POOL_WIDTH + member);

    const float round_share = random_unit(random);
    const float out_share = random_unit(random);
    const float up_share = random_unit(random);
    variation.source = place_in_region(hop, member, round_share, out_share, up_share);

    const float least_in = starts_abruptly(clip_of(&variation, hop, member)) ? DECLICK_IN_S : 0;
    const float in = MAX(settings_number(settings, PARAM_POOL_FADE_IN + member), least_in);
    const float out = MAX(settings_number(settings, PARAM_POOL_FADE_OUT + member), DECLICK_OUT_S);
    /* Fades that do not fit shrink together, but the one is never squeezed out by the other. */
    const float seconds = (float)variation_frames(&variation, hop, member) / (float)hop->rate_hz;
    const float fit = MIN(1, seconds / (in + out));
    variation.fade_in_s = MAX(in * fit, MIN(least_in, seconds / 4));
    variation.fade_out_s = MAX(out * fit, MIN(DECLICK_OUT_S, seconds / 4));
    return variation;
}

struct variation variation_draw_bed(const struct hop *hop, int member, int clip,
                                    struct random *random)
{
    struct variation variation = variation_begin(hop, member, clip, random);
    variation.trimmed = true;
    return variation;
}

static struct source place_of_bed(const struct hop *hop, int member)
{
    return place_in_region(hop, member, 0.5f, 0, 0.5f);
}

void variation_place_bed(struct variation *variation, const struct hop *hop, int member)
{
    variation->width = settings_number(hop->settings, PARAM_POOL_BED_WIDTH + member);
    variation->source = place_of_bed(hop, member);
}

bool variation_follow_bed(const struct hop *hop, int member, struct source *source)
{
    if (settings_integer(hop->settings, PARAM_POOL_ANCHOR + member) == POOL_ANCHOR_WORLD)
        return false;
    *source = place_of_bed(hop, member);
    return true;
}

/* The shortest way from the pool's root to the key. */
static float semitones_to_key(const struct settings *settings, int member, const struct key *key)
{
    const enum POOL_SCALE scale = settings_integer(settings, PARAM_POOL_SCALE + member);
    int goal = key->tonic;
    if (scale == POOL_SCALE_MAJOR)
        goal = key_major_tonic(key);
    else if (scale == POOL_SCALE_MINOR)
        goal = key_major_tonic(key) - MINOR_THIRD_SEMITONES;
    const int root = settings_integer(settings, PARAM_POOL_ROOT + member);
    return remainderf((float)(goal - root), SEMITONES_PER_OCTAVE) + key->tuning_semitones;
}

float variation_pool_semitones(const struct hop *hop, int member)
{
    const struct settings *settings = hop->settings;
    float semitones = settings_number(settings, PARAM_POOL_PITCH + member);
    if (!hop->heard.key.known || !settings_integer(settings, PARAM_POOL_FOLLOW_KEY + member))
        return semitones;
    semitones += semitones_to_key(settings, member, &hop->heard.key);
    if (fabsf(semitones) > POOL_SEMITONES_MAX)
        semitones -= copysignf(SEMITONES_PER_OCTAVE, semitones);
    return semitones;
}

double variation_speed(const struct variation *variation, const struct hop *hop, int member)
{
    const double semitones = variation_pool_semitones(hop, member);
    return variation->pitch * exp2(semitones / 12) * clip_of(variation, hop, member)->rate_hz /
           hop->rate_hz;
}

int64_t variation_frames(const struct variation *variation, const struct hop *hop, int member)
{
    const struct clip *clip = clip_of(variation, hop, member);
    const int64_t left_out =
        variation->trimmed ? clip->silent_head_frames + clip->silent_tail_frames : 0;
    return (int64_t)ceil((double)(clip->frames - left_out) /
                         variation_speed(variation, hop, member));
}

float variation_gain(const struct variation *variation, const struct settings *settings, int member,
                     float loudness_lufs, float peak)
{
    float db = settings_number(settings, PARAM_POOL_GAIN_DB + member) + variation->varied_db;
    if (settings_integer(settings, PARAM_POOL_MATCH_LOUDNESS + member) &&
        loudness_lufs > CLIP_SILENT_LUFS) {
        const float most_db = MIN(MATCH_BOOST_MAX_DB, gain_to_db(MATCH_PEAK_MAX / peak));
        const float target_lufs = settings_number(settings, PARAM_POOL_LOUDNESS_LUFS + member);
        db += MIN(target_lufs - loudness_lufs, most_db);
    }
    return db_to_gain(db);
}

struct cue variation_cue(const struct variation *variation, const struct hop *hop, int member,
                         int64_t frame)
{
    const struct clip *clip = clip_of(variation, hop, member);
    return (struct cue){
        .frame = frame,
        .kind = CUE_CLIP,
        .gain = variation_gain(variation, hop->settings, member, clip->loudness_lufs, clip->peak),
        .clip = {.clip = clip,
                 .first_frame = variation->trimmed ? clip->silent_head_frames : 0,
                 .speed = variation_speed(variation, hop, member),
                 .fade_in_frames = (int32_t)hop_frames(hop, variation->fade_in_s),
                 .fade_out_frames = (int32_t)hop_frames(hop, variation->fade_out_s),
                 .width = variation->width,
                 .lowpass_hz = settings_number(hop->settings, PARAM_POOL_LOWPASS_HZ + member)}};
}
