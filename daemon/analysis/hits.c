#include "analysis/hits.h"

/* A drum doubles the amplitude of its band at once. Drums are heard in the time domain, hop by
 * hop, since a spectrum's window would make them late. */
static const float JUMP = 1.8f;
static const float WARINESS = 2; /* how much more it takes when it may be a flutter of noise */
static const float PEAK_RISE_FALL = 0.9985f; /* a hop: half in 2.3 s */
static const float PEAK_LEVEL_FALL = 0.995f;

static const struct drum_kind {
    int look_back_hops; /* longer than half a cycle of the band's lowest note */
    int rest_hops;
    float share_of_peak;  /* of the band's recent rises, which leaves out other drums' spill */
    float share_of_level; /* of the whole signal's recent peak */
} KINDS[DRUM_COUNT] = {
    [DRUM_KICK] = {12, 18, 0.3f, 0.22f},
    [DRUM_SNARE] = {8, 16, 0.45f, 0.08f},
    [DRUM_HAT] = {6, 12, 0.2f, 0.01f},
};

/* A hat spills into the snare's band and a snare into the hat's, but by less than this. A sound
 * in the snare's band with no hiss above it is a note. */
static const float SNARE_OVER_HAT = 0.6f;
static const float HAT_OVER_SNARE = 0.2f;
static const float SNARE_HISS = 0.01f;

enum { BLOCK_HOPS = 3 };
static const float OVER_BASS = 2;

static const float ONSET_LEAST = 0.02f, ONSET_OVER_MEAN = 2.5f, ONSET_SHARE_OF_PEAK = 0.06f;
enum { ONSET_REST_SLICES = 6 };

/* Whether the amplitude has jumped. The newest hops are left out of the comparison, since an attack
 * may take that long. */
static bool riser_step(struct riser *riser, const struct drum_kind *kind, float amplitude,
                       bool wary)
{
    float before = 0;
    for (int age = 2; age < kind->look_back_hops; age++)
        before = MAX(before, riser->past[age]);
    memmove(riser->past + 1, riser->past, (RISE_PAST - 1) * sizeof(float));
    riser->past[0] = amplitude;
    riser->rise = MAX(amplitude - before, 0);
    riser->peak_rise = MAX(riser->peak_rise * PEAK_RISE_FALL, riser->rise);
    riser->rest_hops -= riser->rest_hops > 0;
    return riser->rest_hops == 0 && amplitude > (wary ? WARINESS * JUMP : JUMP) * before &&
           riser->rise > kind->share_of_peak * riser->peak_rise;
}

static void bass_line_step(struct bass_line *line, float amplitude)
{
    line->held *= PEAK_RISE_FALL;
    line->blocks[0] = MAX(line->blocks[0], amplitude);
    if (++line->block_hops < BLOCK_HOPS)
        return;
    float lowest = line->blocks[0];
    for (int block = HELD_BLOCKS - 1; block > 0; block--) {
        lowest = MIN(lowest, line->blocks[block]);
        line->blocks[block] = line->blocks[block - 1];
    }
    line->held = MAX(line->held, lowest);
    line->blocks[0] = 0;
    line->block_hops = 0;
}

/* A kick unlike any that its judge was trained on still jumps above the bass line. */
static bool is_kick(const struct hits *hits, enum kick_verdict verdict, bool jumped)
{
    const struct riser *riser = &hits->drums[DRUM_KICK];
    if (verdict == KICK_NONE)
        return jumped && riser->past[0] > OVER_BASS * hits->bass_line.held &&
               hits_kick_is_prominent(hits, riser->rise);
    return verdict == KICK_SURE || jumped || !hits->wary;
}

static void hear_kick(struct hits *hits, enum kick_verdict verdict, bool jumped, float least,
                      struct heard *heard)
{
    struct riser *riser = &hits->drums[DRUM_KICK];
    const float attack = kick_attack(&hits->kick);
    hits->peak_kick_attack *= PEAK_RISE_FALL;
    if (!is_kick(hits, verdict, jumped) || !heard->active || riser->rest_hops > 0 ||
        attack <= least / 4)
        return;
    riser->rest_hops = KINDS[DRUM_KICK].rest_hops;
    hits->peak_kick_attack = MAX(hits->peak_kick_attack, attack);
    heard->hits[HIT_KICK] = sqrtf(attack / hits->peak_kick_attack);
}

bool hits_kick_is_prominent(const struct hits *hits, float amplitude)
{
    return amplitude > KINDS[DRUM_KICK].share_of_level * hits->peak_level;
}

void hits_step(struct hits *hits, const struct split *split, float power, float least,
               struct heard *heard)
{
    hits->peak_level = MAX(hits->peak_level * PEAK_LEVEL_FALL, sqrtf(power));
    bool jumped[DRUM_COUNT];
    for (int drum = 0; drum < DRUM_COUNT; drum++)
        jumped[drum] = riser_step(&hits->drums[drum], &KINDS[drum], sqrtf(split->drum_powers[drum]),
                                  hits->wary);
    const enum kick_verdict verdict = kick_step(&hits->kick, &KICK_JUDGES, split, power);
    hear_kick(hits, verdict, jumped[DRUM_KICK], least, heard);
    bass_line_step(&hits->bass_line, hits->drums[DRUM_KICK].past[0]);
    float snare = hits->drums[DRUM_SNARE].rise, hat = hits->drums[DRUM_HAT].rise;
    jumped[DRUM_SNARE] &= snare > SNARE_OVER_HAT * hat && hat > SNARE_HISS * snare;
    jumped[DRUM_HAT] &= hat > HAT_OVER_SNARE * snare;

    for (int drum = DRUM_SNARE; drum < DRUM_COUNT; drum++) {
        struct riser *riser = &hits->drums[drum];
        if (jumped[drum] && heard->active && riser->rise > least / 4 &&
            riser->rise > KINDS[drum].share_of_level * hits->peak_level) {
            riser->rest_hops = KINDS[drum].rest_hops;
            heard->hits[HIT_KICK + drum] = sqrtf(riser->rise / riser->peak_rise);
        }
    }
}

float hits_onset(struct hits *hits, float rise)
{
    hits->onset_peak = MAX(hits->onset_peak * PEAK_RISE_FALL * PEAK_RISE_FALL, rise);
    hits->onset_rest_slices -= hits->onset_rest_slices > 0;
    float threshold = MAX(ONSET_LEAST + ONSET_OVER_MEAN * hits->onset_mean,
                          ONSET_SHARE_OF_PEAK * hits->onset_peak);
    hits->onset_mean = lerp(hits->onset_mean, MIN(rise, threshold), 0.05f);
    if (rise <= (hits->wary ? WARINESS : 1) * threshold || hits->onset_rest_slices > 0)
        return 0;
    hits->onset_rest_slices = ONSET_REST_SLICES;
    return sqrtf(rise / hits->onset_peak);
}
