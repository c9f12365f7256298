#include "engine/pools/variation.h"

#include "base/numbers.h"
#include "engine/pools/conditions.h"

/* The least fades, against clicks. A clip that starts from nothing keeps its attack whole. */
#define DECLICK_IN_S 0.002f
#define DECLICK_OUT_S 0.005f
#define QUIET_START_SHARE 0.002f /* of the clip's peak */

/* The fades of a pool that gives none, where the sound is cut out of something longer. */
#define SLICE_FADE_S 0.05f
#define PIECE_FADE_S 1.0f

#define SEND_OFF_DB (-60.0f)

/* Matching lifts a clip no further than this, nor its peak past twice full scale. */
#define MATCH_BOOST_MAX_DB 48.0f
#define MATCH_PEAK_MAX 2.0f

/* The range of a pool's pitch, which following the key does not widen. */
#define POOL_SEMITONES_MAX 24.0f

/* NULL for a generator. */
static const struct clip *clip_of(const struct variation *variation, const struct hop *hop,
                                  int member)
{
    const struct pool *pool = &hop->pools->members[member];
    return pool->generator ? NULL : pool->clips[variation->clip];
}

static float draw_spread(const struct settings *settings, int slot, struct random *random)
{
    const float spread = settings_number(settings, slot);
    return random_bell(random, -spread, spread);
}

static bool starts_abruptly(const struct clip *clip)
{
    const float quiet = QUIET_START_SHARE * clip->peak;
    return fabsf(clip->channels[0][0]) > quiet ||
           (clip->channels[1] && fabsf(clip->channels[1][0]) > quiet);
}

static struct variation variation_begin(const struct hop *hop, int member, int clip,
                                        const struct excerpt *excerpt, struct random *random)
{
    const float semitones = draw_spread(hop->settings, PARAM_POOL_PITCH_SPREAD + member, random);
    return (struct variation){.clip = clip, .pitch = exp2f(semitones / 12), .excerpt = *excerpt};
}

static void set_fades(struct variation *variation, const struct hop *hop, int member)
{
    const struct clip *clip = clip_of(variation, hop, member);
    const float seconds = (float)variation_frames(variation, hop, member) / (float)hop->rate_hz;
    const float cut_s = MIN(clip ? SLICE_FADE_S : PIECE_FADE_S, seconds / 4);
    const bool is_thunder = hop->pools->members[member].generator == POOL_GENERATOR_THUNDER;
    const bool starts_within = clip ? variation->excerpt.start_s > 0 : !is_thunder;
    float in = settings_number(hop->settings, PARAM_POOL_FADE_IN + member);
    float out = settings_number(hop->settings, PARAM_POOL_FADE_OUT + member);
    if (in == 0 && starts_within)
        in = cut_s;
    if (out == 0 && variation->excerpt.length_s > 0)
        out = cut_s;

    const float least_in = !clip || starts_within || starts_abruptly(clip) ? DECLICK_IN_S : 0;
    in = MAX(in, least_in);
    out = MAX(out, DECLICK_OUT_S);
    /* Fades that do not fit shrink together, but the one is never squeezed out by the other. */
    const float fit = MIN(1, seconds / (in + out));
    variation->fade_in_s = MAX(in * fit, MIN(least_in, seconds / 4));
    variation->fade_out_s = MAX(out * fit, MIN(DECLICK_OUT_S, seconds / 4));
}

struct variation variation_draw(const struct hop *hop, int member, int clip,
                                const struct excerpt *excerpt, const struct region *region,
                                struct random *random)
{
    const struct settings *settings = hop->settings;
    struct variation variation = variation_begin(hop, member, clip, excerpt, random);
    variation.varied_db = draw_spread(settings, PARAM_POOL_GAIN_SPREAD_DB + member, random);
    variation.width = region->width;

    const float round_share = random_unit(random);
    const float out_share = random_unit(random);
    const float up_share = random_unit(random);
    variation.source = region_place(region, hop, round_share, out_share, up_share);
    set_fades(&variation, hop, member);
    return variation;
}

struct variation variation_draw_bed(const struct hop *hop, int member, int clip,
                                    const struct excerpt *excerpt, struct random *random)
{
    struct variation variation = variation_begin(hop, member, clip, excerpt, random);
    variation.trimmed = true;
    return variation;
}

static struct source place_of_bed(const struct hop *hop, int member)
{
    const struct region region = region_of_pool(hop->settings, member);
    return region_place(&region, hop, 0.5f, 0, 0.5f);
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

static float pool_semitones(const struct hop *hop, int member)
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

bool variation_is_fitted(const struct hop *hop, int member)
{
    return settings_number(hop->settings, PARAM_POOL_BEATS + member) > 0 && hop->beats.bpm > 0 &&
           !hop->pools->members[member].generator;
}

float variation_semitones(const struct variation *variation, const struct hop *hop, int member)
{
    if (!variation_is_fitted(hop, member))
        return pool_semitones(hop, member);
    const struct clip *clip = clip_of(variation, hop, member);
    const int64_t frames = variation->excerpt.loops ? excerpt_loop(clip).frames : clip->frames;
    const double beats = settings_number(hop->settings, PARAM_POOL_BEATS + member);
    const double speed = (double)frames / clip->rate_hz / (beats * 60 / hop->beats.bpm);
    const double possible = CLAMP(speed, VARIATION_SPEED_MIN, 1 / VARIATION_SPEED_MIN);
    return (float)(12 * log2(possible / variation->pitch));
}

double variation_speed(const struct variation *variation, const struct hop *hop, int member)
{
    const struct clip *clip = clip_of(variation, hop, member);
    const double semitones = variation_semitones(variation, hop, member);
    const double pitch = variation->pitch * exp2(semitones / 12);
    return clip ? pitch * clip->rate_hz / hop->rate_hz : pitch;
}

static float both_fades_s(const struct variation *variation, const struct settings *settings,
                          int member)
{
    if (variation->trimmed)
        return 2 * settings_number(settings, PARAM_POOL_CROSSFADE + member);
    return settings_number(settings, PARAM_POOL_FADE_IN + member) +
           settings_number(settings, PARAM_POOL_FADE_OUT + member);
}

int64_t variation_frames(const struct variation *variation, const struct hop *hop, int member)
{
    const struct clip *clip = clip_of(variation, hop, member);
    if (variation->excerpt.held)
        return hop_frames(hop, VARIATION_HOLD_S + both_fades_s(variation, hop->settings, member));
    if (!clip)
        return MAX(hop_frames(hop, variation->excerpt.length_s), 1);
    const struct clip_span span = excerpt_span(&variation->excerpt, clip, variation->trimmed);
    return (int64_t)ceil((double)span.frames / variation_speed(variation, hop, member));
}

struct clip_level variation_level(const struct variation *variation, const struct pool *pool)
{
    if (pool->generator)
        return (struct clip_level){.loudness_lufs = CLIP_SILENT_LUFS, .gain = 1};
    const struct clip *clip = pool->clips[variation->clip];
    return (struct clip_level){.loudness_lufs = clip->loudness_lufs,
                               .peak = clip->peak,
                               .gain = pool->gains ? pool->gains[variation->clip] : 1};
}

float variation_gain(const struct variation *variation, const struct settings *settings, int member,
                     const struct clip_level *level)
{
    float db = settings_number(settings, PARAM_POOL_GAIN_DB + member) + variation->varied_db;
    if (settings_integer(settings, PARAM_POOL_MATCH_LOUDNESS + member) &&
        level->loudness_lufs > CLIP_SILENT_LUFS) {
        const float most_db = MIN(MATCH_BOOST_MAX_DB, gain_to_db(MATCH_PEAK_MAX / level->peak));
        const float target_lufs = settings_number(settings, PARAM_POOL_LOUDNESS_LUFS + member);
        db += MIN(target_lufs - level->loudness_lufs, most_db);
    }
    return db_to_gain(db) * level->gain;
}

float variation_send(const struct settings *settings, int member)
{
    const float db = settings_number(settings, PARAM_POOL_SEND_DB + member);
    return db > SEND_OFF_DB ? db_to_gain(db) : 0;
}

struct cue variation_cue(const struct variation *variation, const struct hop *hop, int member,
                         int64_t frame)
{
    const struct settings *settings = hop->settings;
    const struct pool *pool = &hop->pools->members[member];
    const struct clip *clip = clip_of(variation, hop, member);
    const struct clip_level level = variation_level(variation, pool);
    struct cue cue = {
        .frame = frame,
        .kind = CUE_CLIP,
        .gain = variation_gain(variation, settings, member, &level),
        .send = variation_send(settings, member),
        .clip = {.clip = clip,
                 .speed = variation_speed(variation, hop, member),
                 .fade_in_frames = (int32_t)hop_frames(hop, variation->fade_in_s),
                 .fade_out_frames = (int32_t)hop_frames(hop, variation->fade_out_s),
                 .width = variation->width,
                 .lowpass_hz = settings_number(settings, PARAM_POOL_LOWPASS_HZ + member),
                 .decorrelate = settings_integer(settings, PARAM_POOL_DECORRELATE + member),
                 .loops = variation->excerpt.loops,
                 .generator = pool->generator,
                 .seed = variation->excerpt.seed}};
    if (clip)
        cue.clip.first_frame =
            excerpt_span(&variation->excerpt, clip, variation->trimmed).first_frame;
    else
        cue.clip.strength = conditions_strength(hop, member);
    return cue;
}
