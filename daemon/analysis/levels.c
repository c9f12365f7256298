#include "analysis/levels.h"

enum { GATE_HOLD_HOPS = HOPS_PER_SECOND * 3 / 4, BLOCK_SLICES = SLICES_PER_SECOND / 2 };

static const float GATE_SHARE = 0.2f; /* a hop: the gate hears about 25 ms */

/* Ceilings, as amplitudes. */
static const float FIRST_CEILING = 0.1f, FULL_SCALE = 0.707f;
static const float CEILING_FALL = 0.975f; /* a slice: 22 dB a second */
static const float CEILING_OVER_GATE = 2; /* so the gain never lifts what barely opens the gate */
static const float BAND_UNDER_LEVEL = 0.03f;     /* nor a band that holds only noise */
static const float BAND_UNDER_NEIGHBOUR = 0.25f; /* or only what leaks from the next */

static const float SPECTRUM_RANGE_DB = 50; /* from what reads as 0 up to the ceiling */
static const float DULL_HZ = 100, BRIGHT_HZ = 8000;

/* Energy is loudness, against a ceiling slow enough to remember the last chorus, times drive. */
static const float ENERGY_CEILING_FALL = 0.998f; /* a slice: 1.7 dB a second */
static const float ENERGY_RANGE = 0.35f;         /* quieter than this is a change of gain */
static const float FULL_DRIVE = 0.06f, ENERGY_WITHOUT_DRIVE = 0.4f;

void gate_step(struct gate *gate, float power, const struct listen_options *options,
               struct heard *heard)
{
    gate->power = gate->power > 1e-20f || power > 0 ? lerp(gate->power, power, GATE_SHARE) : 0;
    heard->level_db = quick_db(MAX(gate->power, 1e-20f));
    gate->sounding = heard->level_db > options->gate_db;
    gate->hold_hops = gate->sounding ? GATE_HOLD_HOPS : MAX(gate->hold_hops - 1, 0);
    heard->active = gate->hold_hops > 0;
}

void levels_init(struct levels *levels)
{
    *levels = (struct levels){.level.value = FIRST_CEILING, .mean_ceiling = FIRST_CEILING / 2};
    for (int band = 0; band < BAND_COUNT; band++)
        levels->bands[band].value = FIRST_CEILING;
}

static void ceiling_step(struct ceiling *ceiling, int64_t age, float amplitude, bool may_fall)
{
    float *peak = &ceiling->peaks[age / BLOCK_SLICES % CEILING_BLOCKS];
    *peak = age % BLOCK_SLICES ? MAX(*peak, amplitude) : amplitude;
    if (may_fall)
        ceiling->value *= CEILING_FALL;
    for (int block = 0; block < CEILING_BLOCKS; block++)
        ceiling->value = MAX(ceiling->value, ceiling->peaks[block]);
}

/* What a follower with that time constant takes in from each slice. */
static float share_of(float seconds)
{
    return 1 / (1 + seconds * SLICES_PER_SECOND);
}

static void follow(float *value, float target, float up, float down)
{
    target = CLAMP(target, 0.0f, 1.0f);
    const float moved = lerp(*value, target, target > *value ? up : down);
    *value = MAX(moved, target) < 1e-6f ? 0 : moved;
}

static float band_ceiling(const struct levels *levels, int band, float least)
{
    float below = levels->bands[MAX(band - 1, 0)].value;
    float above = levels->bands[MIN(band + 1, BAND_COUNT - 1)].value;
    least = MAX(least, BAND_UNDER_LEVEL * levels->level.value);
    least = MAX(least, BAND_UNDER_NEIGHBOUR * MAX(below, above));
    return MAX(least, levels->bands[band].value);
}

static float energy_now(struct levels *levels, const struct slice_levels *measured, float least)
{
    const float share = share_of(0.5f);
    levels->mean_power = lerp(levels->mean_power, measured->level * measured->level, share);
    levels->mean_drive = lerp(levels->mean_drive, measured->musical ? measured->drive : 0, share);
    float amplitude = sqrtf(levels->mean_power);
    if (measured->musical)
        levels->mean_ceiling *=
            amplitude < ENERGY_RANGE * levels->mean_ceiling && levels->mean_drive > FULL_DRIVE / 2
                ? CEILING_FALL
                : ENERGY_CEILING_FALL;
    levels->mean_ceiling = MAX(levels->mean_ceiling, MAX(amplitude, least));
    return amplitude / levels->mean_ceiling *
           lerp(ENERGY_WITHOUT_DRIVE, 1, MIN(levels->mean_drive / FULL_DRIVE, 1));
}

VECTORISED void levels_step(struct levels *levels, const struct slice_levels *measured,
                            const struct listen_options *options, struct heard *heard)
{
    float up = share_of(options->attack_s), down = share_of(options->release_s);
    float level = 0, bands[BAND_COUNT] = {0}, spectrum[SPECTRUM_BANDS] = {0}, brightness = 0,
          energy = 0;
    if (heard->active) {
        float gate = db_to_gain(options->gate_db);
        ceiling_step(&levels->level, levels->age, measured->level, measured->musical);
        for (int band = 0; band < BAND_COUNT; band++)
            ceiling_step(&levels->bands[band], levels->age, measured->bands[band],
                         measured->musical);
        levels->age++;
        energy = energy_now(levels, measured, CEILING_OVER_GATE * gate);
        float ceiling = MAX(levels->level.value, CEILING_OVER_GATE * gate);
        if (!options->auto_gain)
            ceiling = FULL_SCALE;
        level = measured->level / ceiling;
        for (int band = 0; band < SPECTRUM_BANDS; band++)
            spectrum[band] = 1 + quick_db(measured->powers[band] / (ceiling * ceiling) + 1e-10f) /
                                     SPECTRUM_RANGE_DB;
        for (int band = 0; band < BAND_COUNT; band++)
            bands[band] = measured->bands[band] /
                          (options->auto_gain ? band_ceiling(levels, band, gate / 4) : FULL_SCALE);
        brightness = quick_log(MAX(measured->centre_hz / DULL_HZ, 1)) / logf(BRIGHT_HZ / DULL_HZ);
    } else {
        levels->mean_power = levels->mean_drive = 0;
    }
    follow(&heard->level, level, up, down);
    for (int band = 0; band < BAND_COUNT; band++)
        follow(&heard->bands[band], bands[band], up, down);
    for (int band = 0; band < SPECTRUM_BANDS; band++)
        follow(&heard->spectrum[band], spectrum[band], up, down);
    follow(&heard->brightness, brightness, up, down);
    follow(&heard->energy, energy, share_of(options->energy_s), share_of(options->energy_s));
}
