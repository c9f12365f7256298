#include "analysis/spill.h"

/* What each echo takes in from the one before it. They lie 25 ms apart up to 250 ms, for the
 * delay, and then ever wider to over a second, for the reverb. */
static const float ECHO_SHARES[SPILL_ECHOES] = {1,     0.4f,  0.4f, 0.4f,  0.4f,  0.4f,
                                                0.4f,  0.4f,  0.4f, 0.4f,  0.4f,  0.35f,
                                                0.25f, 0.15f, 0.1f, 0.06f, 0.04f, 0.03f};

/* The model starts too high, as it is quick to fall. */
static const float FIRST_GAIN = 30, LEAST_GAIN = 1e-8f, MOST_GAIN = 1e4f;
static const float LEAST_POWER = 1e-11f, MOST_POWER = 16, LEAST_NOISE_SHARE = 0.01f;
static const float LEAST_FEED_WEIGHT = 0.003f, LEAST_ECHO_WEIGHT = 1e-4f;
enum { FIRST_SLICES = SLICES_PER_SECOND / 4 };

/* The learner is trusted once it has explained all that is heard for so long. A dense passage of
 * music is as steady as a fan, but does not stay so. */
static const float TRUST_S = 4, TRUST_WITH_MUSIC_S = 60;

/* Learning. An error is counted in deviations, and one upwards counts for so little that the model
 * settles BIAS deviations under the mean of steady noise. */
static const float STEP = 0.015f, WEIGHT_STEP = 0.02f; /* of a logarithm, in a slice */
static const float MOST_RISE = 0.15f, MOST_FALL = 1, BIAS = 0.7f;
/* Far too high in a steady sound is sure to be wrong, whereas far too low may be the room. */
static const float PLUNGE_MISS = 1.5f, MOST_PLUNGE = 4, STEADY_UNSURE_SHARE = 0.2f;
static const float MODEL_SCATTER = 0.12f; /* what a band is out by, however wide it is */
/* A band that is never as low as the model has a new fan or a new volume in it. */
enum { STUCK_SLICES = 3 * SLICES_PER_SECOND };
/* A dip in the room's response moves with the pan of a sound, so it is not relied on. */
static const float DEEPEST_DIP = 0.6f; /* of the mean gain on either side */
/* The volume has been turned up if that explains, for so long, what the trusted model does not. */
static const float VOLUME_STEP = 0.04f, MOST_VOLUME = 1e3f, LEAST_TURN = 1.5f;
enum { TURN_SLICES = 2 * SLICES_PER_SECOND };
/* A term that seldom matters learns faster when it does. */
static const float SHARE_MEMORY_S = 10, LEAST_SHARE = 0.05f, MOST_HASTE = 3;

/* A tone meets one peak or dip of the room's response where noise meets many, and a sudden sound
 * meets single reflections. Both get a wide margin, which dies away as in a reverb of 3 s. A sound
 * is sudden if it is STEADY_SWING deviations over the floor. */
static const float UNSURE_MARGIN = 6, STEADY_SWING = 3.5f, PEAK_FALL = 0.955f;
static const float STEADY_RISE_SHARE = 0.01f, STEADY_FALL_SHARE = 0.15f;

/* So much of all the spill may turn up in any band, by distortion or through the window. */
static const float LEAK_SHARE = 1e-4f;

/* In deviations: a band's excess counts from the first, and their sum must pass the second. */
static const float CHANCE_EXCESS = 2, SURE_EXCESS = 5;
/* It takes more to break a silence, since an empty gallery has hours in which to be wrong. */
static const float FIRST_EXCESS = 10;
enum { SILENCE_SLICES = 2 * SLICES_PER_SECOND };
/* The model may be wrong in one band or two, so each counts for no more than this, unless it is so
 * many times as strong as expected. */
static const float BAND_EXCESS = 2, PLAIN_RATIO = 16;

void spill_init(struct spill *spill, const float widths_hz[SPILL_BANDS])
{
    memset(spill, 0, sizeof *spill);
    spill->volume = 1;
    for (int band = 0; band < SPILL_BANDS; band++) {
        spill->scatter[band] =
            sqrtf(1 / (widths_hz[band] * SPILL_MEMORY_S) + MODEL_SCATTER * MODEL_SCATTER);
        spill->learner.gains[band] = FIRST_GAIN;
        spill->learner.noise[band] = LEAST_POWER;
    }
    for (int feed = 0; feed < FEEDS_MAX; feed++)
        spill->learner.feed_weights[feed] = 1.0f / FEEDS_MAX;
    for (int echo = 0; echo < SPILL_ECHOES; echo++)
        spill->learner.echo_weights[echo] = 1.0f / SPILL_ECHOES;
}

static void pass_echoes(float echoes[SPILL_ECHOES][SPILL_BANDS], const float played[SPILL_BANDS])
{
    for (int echo = SPILL_ECHOES - 1; echo > 0; echo--)
        for (int band = 0; band < SPILL_BANDS; band++)
            echoes[echo][band] =
                lerp(echoes[echo][band], echoes[echo - 1][band], ECHO_SHARES[echo]);
    memcpy(echoes[0], played, sizeof echoes[0]);
}

static float safe_gain(const struct spill_model *model, int band)
{
    const float below = model->gains[MAX(band - 1, 0)];
    const float above = model->gains[MIN(band + 1, SPILL_BANDS - 1)];
    return MAX(model->gains[band], DEEPEST_DIP * sqrtf(below * above));
}

static void update_forecast(const struct spill *spill, const struct spill_model *model,
                            const float tone_shares[SPILL_BANDS], struct spill_forecast *forecast)
{
    float arriving[SPILL_BANDS] = {0}, leaving[SPILL_BANDS] = {0};
    for (int feed = 0; feed < spill->feeds; feed++) {
        for (int echo = 0; echo < SPILL_ECHOES; echo++) {
            const float weight = model->feed_weights[feed] * model->echo_weights[echo];
            for (int band = 0; band < SPILL_BANDS; band++)
                arriving[band] += weight * spill->echoes[feed][echo][band];
        }
        for (int band = 0; band < SPILL_BANDS; band++)
            leaving[band] += model->feed_weights[feed] * spill->echoes[feed][0][band];
    }
    for (int band = 0; band < SPILL_BANDS; band++) {
        float *steady = &forecast->steady[band], *peak = &forecast->peak[band];
        *steady = lerp(*steady, leaving[band],
                       leaving[band] > *steady ? STEADY_RISE_SHARE : STEADY_FALL_SHARE);
        *peak = MAX(*peak * PEAK_FALL, MAX(arriving[band], leaving[band]));
        forecast->tones[band] =
            MAX(forecast->tones[band] * PEAK_FALL, tone_shares[band] * leaving[band] + TINY_POWER);
        const float sudden = *peak - *steady * quick_exp(STEADY_SWING * spill->scatter[band]);
        forecast->spill[band] = model->gains[band] * arriving[band];
        const float gain = safe_gain(model, band);
        forecast->unsure[band] = gain * MAX(sudden, forecast->tones[band]);
        forecast->dip[band] = (gain - model->gains[band]) * arriving[band];
    }
}

static void expect(const struct spill *spill, const struct spill_model *model,
                   const struct spill_forecast *forecast, float volume, float expected[SPILL_BANDS])
{
    const float leak = LEAK_SHARE * sum_of(forecast->spill, SPILL_BANDS);
    for (int band = 0; band < SPILL_BANDS; band++) {
        const float usual =
            model->noise[band] + volume * (forecast->spill[band] + forecast->dip[band]);
        expected[band] = usual * quick_exp(BIAS * spill->scatter[band]) +
                         volume * (UNSURE_MARGIN * forecast->unsure[band] + leak);
    }
}

static void judge(const struct spill *spill, const float heard[SPILL_BANDS],
                  struct spill_verdict *verdict)
{
    float total = 0;
    for (int band = 0; band < SPILL_BANDS; band++) {
        const float ratio = (heard[band] + LEAST_POWER) / verdict->expected[band];
        verdict->excess[band] = quick_log(ratio) / spill->scatter[band];
        const float beyond_chance = MAX(verdict->excess[band] - CHANCE_EXCESS, 0);
        total += ratio > PLAIN_RATIO ? beyond_chance : MIN(beyond_chance, BAND_EXCESS);
    }
    const bool is_silent = spill->silent_slices == SILENCE_SLICES;
    verdict->room_sounds = total > (is_silent ? FIRST_EXCESS : SURE_EXCESS);
}

/* Follows the share that a term has, and returns how far an error of 1 should move it. */
static float pace(float *usual_share, float share)
{
    *usual_share = lerp(*usual_share, share, 1 / (SHARE_MEMORY_S * SLICES_PER_SECOND));
    return MIN(share / (*usual_share + LEAST_SHARE), MOST_HASTE);
}

/* `shares` and `errors` are sums over the bands, the second weighted by the first. */
static void move_weights(float *weights, float *usual_shares, const float *shares,
                         const float *errors, int count, float least)
{
    for (int i = 0; i < count; i++)
        weights[i] *=
            expf(WEIGHT_STEP * pace(&usual_shares[i], shares[i]) * errors[i] / (shares[i] + 1e-9f));
    const float total = sum_of(weights, count);
    for (int i = 0; i < count; i++)
        weights[i] = MAX(weights[i] / total, least);
}

/* `leverage` turns a band's echo into its share of the forecast. */
static void learn_weights(struct spill *spill, const float leverage[SPILL_BANDS],
                          const float errors[SPILL_BANDS])
{
    struct spill_model *model = &spill->learner;
    float feed_shares[FEEDS_MAX] = {0}, feed_errors[FEEDS_MAX] = {0};
    float echo_shares[SPILL_ECHOES] = {0}, echo_errors[SPILL_ECHOES] = {0}, pulls[SPILL_BANDS];
    for (int band = 0; band < SPILL_BANDS; band++)
        pulls[band] = leverage[band] * errors[band];
    for (int feed = 0; feed < spill->feeds; feed++)
        for (int echo = 0; echo < SPILL_ECHOES; echo++) {
            const float weight = model->feed_weights[feed] * model->echo_weights[echo];
            const float share = weight * dot_of(leverage, spill->echoes[feed][echo], SPILL_BANDS);
            const float error = weight * dot_of(pulls, spill->echoes[feed][echo], SPILL_BANDS);
            feed_shares[feed] += share;
            echo_shares[echo] += share;
            feed_errors[feed] += error;
            echo_errors[echo] += error;
        }
    move_weights(model->feed_weights, spill->feed_shares, feed_shares, feed_errors, spill->feeds,
                 LEAST_FEED_WEIGHT);
    move_weights(model->echo_weights, spill->echo_shares, echo_shares, echo_errors, SPILL_ECHOES,
                 LEAST_ECHO_WEIGHT);
}

static void learn(struct spill *spill, const float heard[SPILL_BANDS])
{
    struct spill_model *model = &spill->learner;
    const struct spill_forecast *forecast = &spill->learner_forecast;
    float leverage[SPILL_BANDS], errors[SPILL_BANDS];
    for (int band = 0; band < SPILL_BANDS; band++) {
        const float total = model->noise[band] + forecast->spill[band];
        const float spill_share = forecast->spill[band] / total;
        const float unsure_share = forecast->unsure[band] / (forecast->unsure[band] + total);
        const float miss = quick_log((heard[band] + LEAST_POWER) / total);
        spill->under_slices[band] = miss > 0 ? MIN(spill->under_slices[band] + 1, STUCK_SLICES) : 0;
        const bool is_stuck = spill->under_slices[band] == STUCK_SLICES;
        /* Tones scatter so widely that their quietest moments say little. */
        const float most_rise = is_stuck ? MOST_FALL : lerp(MOST_RISE, MOST_FALL, unsure_share);
        errors[band] = CLAMP(miss / spill->scatter[band], -MOST_FALL, most_rise);
        leverage[band] = model->gains[band] / total;

        const float plunge =
            unsure_share > STEADY_UNSURE_SHARE ? 0 : CLAMP(-miss - PLUNGE_MISS, 0, MOST_PLUNGE);
        const float step = STEP * (errors[band] - plunge);
        /* Speakers that were off have no share, and must get one back when they come on. */
        const float gain_pace = pace(&spill->gain_shares[band], spill_share);
        model->gains[band] *= expf(step * (is_stuck ? MAX(gain_pace, 1) : gain_pace));
        model->gains[band] = CLAMP(model->gains[band], LEAST_GAIN, MOST_GAIN);
        model->noise[band] *= expf(step * sqrtf(1 - spill_share));
        const float least_noise = LEAST_NOISE_SHARE * MIN(heard[band], total * (1 - unsure_share));
        model->noise[band] = MAX(model->noise[band], MAX(least_noise, LEAST_POWER));
    }
    learn_weights(spill, leverage, errors);
}

/* Moves the volume towards the median of what the bands ask for. */
static void fit_volume(struct spill *spill, const float heard[SPILL_BANDS])
{
    float errors = 0, shares = 1;
    for (int band = 0; band < SPILL_BANDS; band++) {
        const float spilt = spill->volume * spill->trusted_forecast.spill[band];
        const float total = spill->trusted.noise[band] + spilt;
        const float miss = quick_log((heard[band] + LEAST_POWER) / total) / spill->scatter[band];
        errors += spilt / total * CLAMP(miss - BIAS, -1, 1);
        shares += spilt / total;
    }
    spill->volume = CLAMP(spill->volume * expf(VOLUME_STEP * errors / shares), 1, MOST_VOLUME);
}

/* One number is learnt much sooner than a whole model, and little but our own sound fits it. */
static void follow_volume(struct spill *spill, const struct spill_powers *powers)
{
    fit_volume(spill, powers->heard);
    struct spill_verdict louder;
    expect(spill, &spill->trusted, &spill->trusted_forecast, spill->volume, louder.expected);
    judge(spill, powers->heard, &louder);
    const bool fits = spill->volume > LEAST_TURN && !louder.room_sounds && !powers->has_music;
    spill->turned_slices = fits ? spill->turned_slices + 1 : 0;
    if (spill->turned_slices < TURN_SLICES)
        return;
    for (int band = 0; band < SPILL_BANDS; band++)
        spill->trusted.gains[band] = MIN(spill->trusted.gains[band] * spill->volume, MOST_GAIN);
    spill->learner = spill->trusted;
    spill->volume = 1;
}

static void trust_if_empty(struct spill *spill, bool room_sounds, bool has_music)
{
    const float step = 1 / ((has_music ? TRUST_WITH_MUSIC_S : TRUST_S) * SLICES_PER_SECOND);
    spill->trust = room_sounds ? 0 : MIN(spill->trust + step, 1);
    if (spill->trust < 1)
        return;
    spill->trusted = spill->learner;
    spill->trusted_forecast = spill->learner_forecast;
    spill->has_trusted = true;
}

void spill_step(struct spill *spill, const struct spill_powers *powers,
                struct spill_verdict *verdict)
{
    spill->feeds = MAX(spill->feeds, powers->feeds);
    for (int feed = 0; feed < spill->feeds; feed++)
        pass_echoes(spill->echoes[feed], powers->played[feed]);
    if (spill->age++ < FIRST_SLICES)
        for (int band = 0; band < SPILL_BANDS; band++)
            spill->learner.noise[band] = powers->heard[band] + LEAST_POWER;

    update_forecast(spill, &spill->learner, powers->tone_shares, &spill->learner_forecast);
    expect(spill, &spill->learner, &spill->learner_forecast, 1, verdict->expected);
    judge(spill, powers->heard, verdict);
    const bool learner_hears_room = verdict->room_sounds;
    if (spill->has_trusted) {
        float expected[SPILL_BANDS];
        update_forecast(spill, &spill->trusted, powers->tone_shares, &spill->trusted_forecast);
        expect(spill, &spill->trusted, &spill->trusted_forecast, 1, expected);
        for (int band = 0; band < SPILL_BANDS; band++)
            verdict->expected[band] = MIN(verdict->expected[band], expected[band]);
        judge(spill, powers->heard, verdict);
        follow_volume(spill, powers);
    }
    spill->silent_slices = verdict->room_sounds ? 0 : MIN(spill->silent_slices + 1, SILENCE_SLICES);
    learn(spill, powers->heard);
    trust_if_empty(spill, learner_hears_room, powers->has_music);
}

static void save_row(struct archive *archive, const char *key, const float *values, int count)
{
    archive_begin(archive, key);
    for (int i = 0; i < count; i++)
        archive_put_number(archive, values[i]);
}

void spill_save(const struct spill *spill, struct archive *archive)
{
    if (!spill->has_trusted)
        return;
    save_row(archive, "roomnoise", spill->trusted.noise, SPILL_BANDS);
    save_row(archive, "roomgains", spill->trusted.gains, SPILL_BANDS);
    save_row(archive, "roomfeeds", spill->trusted.feed_weights, FEEDS_MAX);
    save_row(archive, "roomechoes", spill->trusted.echo_weights, SPILL_ECHOES);
}

static bool load_row(const struct archive *archive, const char *key, float *values, int count,
                     float least, float most)
{
    struct record record = {archive};
    if (!record_next(&record, key))
        return false;
    for (int i = 0; i < count; i++)
        values[i] = (float)record_number(&record, least, most, values[i]);
    return true;
}

void spill_load(struct spill *spill, const struct archive *archive)
{
    struct spill_model *model = &spill->learner;
    if (spill->has_trusted ||
        !load_row(archive, "roomnoise", model->noise, SPILL_BANDS, LEAST_POWER, MOST_POWER))
        return;
    load_row(archive, "roomgains", model->gains, SPILL_BANDS, LEAST_GAIN, MOST_GAIN);
    load_row(archive, "roomfeeds", model->feed_weights, FEEDS_MAX, LEAST_FEED_WEIGHT, 1);
    load_row(archive, "roomechoes", model->echo_weights, SPILL_ECHOES, LEAST_ECHO_WEIGHT, 1);
    spill->trusted = *model;
    spill->has_trusted = true;
    spill->age = MAX(spill->age, (int64_t)FIRST_SLICES);
}
