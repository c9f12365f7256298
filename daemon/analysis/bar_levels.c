#include "analysis/bar_levels.h"

static const int FIRST_BANDS[BROAD_BANDS + 1] = {0, 9, 22, SPECTRUM_BANDS};

/* The bar is taken as so many beats as fill between this and twice this. */
static const float SHORTEST_BAR_S = 1.35f;
static const float BAR_WITHOUT_BEATS_S = 1.9f;
static const float USUAL_S = 90;

/* Floors, so that a band that falls silent does not outweigh all the others. */
static const float FLOOR_UNDER_USUAL = 0.003f; /* 25 dB under the band's own mean */
static const float FLOOR_UNDER_ALL = 1e-6f;

static int blocks_in(float seconds)
{
    return (int)lroundf(seconds * SLICES_PER_SECOND / SLICES_PER_BLOCK);
}

/* Block 0 is the last whole one. */
static const float *block_at(const struct bar_levels *levels, int age)
{
    return levels
        ->blocks[(levels->slices / SLICES_PER_BLOCK + BLOCKS_KEPT - 1 - age) % BLOCKS_KEPT];
}

static float bar_length_s(float beat_s)
{
    if (beat_s <= 0)
        return BAR_WITHOUT_BEATS_S;
    return beat_s * exp2f(ceilf(log2f(SHORTEST_BAR_S / beat_s)));
}

static void look(struct bar_levels *restrict levels, int blocks)
{
    float powers[SPECTRUM_BANDS] = {0}, db[SPECTRUM_BANDS];
    for (int age = 0; age < blocks; age++) {
        const float *block = block_at(levels, age);
        for (int band = 0; band < SPECTRUM_BANDS; band++)
            powers[band] += block[band];
    }
    levels->usual_looks = MIN(levels->usual_looks + 1, looks_in(USUAL_S));
    for (int band = 0; band < SPECTRUM_BANDS; band++) {
        powers[band] /= blocks;
        levels->usual[band] = lerp(levels->usual[band], powers[band], 1.0f / levels->usual_looks);
    }
    const float least = FLOOR_UNDER_ALL * sum_of(levels->usual, SPECTRUM_BANDS) + 1e-20f;
    for (int band = 0; band < SPECTRUM_BANDS; band++)
        db[band] = quick_db(powers[band] + FLOOR_UNDER_USUAL * levels->usual[band] + least);

    for (int broad = 0; broad < BROAD_BANDS; broad++) {
        const int first = FIRST_BANDS[broad], count = FIRST_BANDS[broad + 1] - first;
        trail_add(&levels->db[broad], sum_of(db + first, count) / count);
    }
    const int bass_bands = FIRST_BANDS[BROAD_MID];
    levels->fullness_db =
        (sum_of(db, SPECTRUM_BANDS) + sum_of(db, bass_bands)) / (SPECTRUM_BANDS + bass_bands);
    levels->looks++;
}

bool bar_levels_step(struct bar_levels *restrict levels,
                     const float powers[restrict SPECTRUM_BANDS], float beat_s)
{
    float *block = levels->blocks[levels->slices / SLICES_PER_BLOCK % BLOCKS_KEPT];
    if (levels->slices % SLICES_PER_BLOCK == 0)
        memset(block, 0, sizeof levels->blocks[0]);
    for (int band = 0; band < SPECTRUM_BANDS; band++)
        block[band] += powers[band] / SLICES_PER_BLOCK;
    if (++levels->slices % (SLICES_PER_BLOCK * BLOCKS_PER_LOOK) != 0)
        return false;

    levels->bar_s = bar_length_s(beat_s);
    const int blocks = blocks_in(levels->bar_s);
    if (levels->slices / SLICES_PER_BLOCK < blocks)
        return false;
    look(levels, blocks);
    return true;
}

float bar_levels_power(const struct bar_levels *levels, enum broad_band band, float ago_s,
                       float span_s)
{
    const int first_band = FIRST_BANDS[band], bands = FIRST_BANDS[band + 1] - first_band;
    const int first = MIN(blocks_in(ago_s), BLOCKS_KEPT - 2);
    const int count = CLAMP(blocks_in(span_s), 1, BLOCKS_KEPT - 1 - first);
    float sum = 0;
    for (int age = first; age < first + count; age++)
        sum += sum_of(block_at(levels, age) + first_band, bands);
    return sum / count;
}

void bar_levels_restart(struct bar_levels *levels)
{
    levels->slices = 0;
    memset(levels->blocks, 0, sizeof levels->blocks);
}

float bar_levels_usual_power(const struct bar_levels *levels, enum broad_band band)
{
    return sum_of(levels->usual + FIRST_BANDS[band], FIRST_BANDS[band + 1] - FIRST_BANDS[band]);
}
