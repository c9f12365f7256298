#include "analysis/chroma.h"

static const float LOWEST_HZ = 39, HIGHEST_HZ = 1640;
static const float C0_HZ = 16.3516f;

/* A peak is measured from the mean of the bins round it, which drums and noise raise. */
enum { FLOOR_REACH_BINS = 8 };
static const float PEAK_OVER_FLOOR = 1.3f;

/* The bass tends to play the roots of chords, so it counts for more: fully up to G2, and not at all
 * from G3. Both are in octaves from C0. */
static const float BASS_EXTRA = 1, BASS_END_OCTAVES = 3.58f;

/* Where between the bins a peak lies: the top of the parabola through their logarithms. */
static float peak_offset_bins(const float *peak)
{
    const float below = quick_log(peak[-1] + 1e-12f), above = quick_log(peak[1] + 1e-12f);
    const float curve = below - 2 * quick_log(peak[0]) + above;
    return curve < 0 ? CLAMP(0.5f * (below - above) / curve, -0.5f, 0.5f) : 0;
}

static void add_peak(struct chroma *chroma, float octaves, float weight)
{
    const float place = octaves * CHROMA_STEPS;
    const int step = (int)place;
    const float share = place - (float)step;
    chroma->steps[step % CHROMA_STEPS] += weight * (1 - share);
    chroma->steps[(step + 1) % CHROMA_STEPS] += weight * share;
}

struct chroma chroma_of_spectrum(const struct spectrum *spectrum)
{
    const struct spectrum_bins bins = spectrum_bins(spectrum);
    const int first = MAX((int)(LOWEST_HZ / bins.bin_hz), FLOOR_REACH_BINS);
    const int end = MIN((int)(HIGHEST_HZ / bins.bin_hz), bins.count - FLOOR_REACH_BINS);
    const int floor_bins = 2 * FLOOR_REACH_BINS + 1;
    struct chroma chroma = {{0}};
    float total = 1e-6f;
    for (int bin = first; bin < end; bin++) {
        const float *peak = bins.magnitudes + bin;
        if (peak[0] <= peak[-1] || peak[0] < peak[1])
            continue;
        const float floor_level = sum_of(peak - FLOOR_REACH_BINS, floor_bins) / (float)floor_bins;
        if (peak[0] <= PEAK_OVER_FLOOR * floor_level + 1e-9f)
            continue;
        const float hz = ((float)bin + peak_offset_bins(peak)) * bins.bin_hz;
        const float octaves = quick_log(hz / C0_HZ) * (float)M_LOG2E;
        const float bass = CLAMP(BASS_END_OCTAVES - octaves, 0.0f, 1.0f);
        const float weight = sqrtf(peak[0] - floor_level) * (1 + BASS_EXTRA * bass);
        add_peak(&chroma, octaves, weight);
        total += weight;
    }
    for (int step = 0; step < CHROMA_STEPS; step++)
        chroma.steps[step] /= total;
    return chroma;
}

void chroma_blend(struct chroma *chroma, const struct chroma *other, float share)
{
    for (int step = 0; step < CHROMA_STEPS; step++) {
        const float blended = lerp(chroma->steps[step], other->steps[step], share);
        chroma->steps[step] = blended > 1e-12f ? blended : 0; /* never a denormal */
    }
}

float chroma_tuning_semitones(const struct chroma *chroma, float near_semitones)
{
    float x = 0, y = 0;
    for (int offset = 0; offset < CHROMA_STEPS_PER_SEMITONE; offset++) {
        float sum = 0;
        for (int step = offset; step < CHROMA_STEPS; step += CHROMA_STEPS_PER_SEMITONE)
            sum += chroma->steps[step];
        const float angle = 2 * PI_F * ((float)offset / CHROMA_STEPS_PER_SEMITONE - near_semitones);
        x += sum * cosf(angle);
        y += sum * sinf(angle);
    }
    return near_semitones + atan2f(y, x) / (2 * PI_F);
}

void chroma_notes(const struct chroma *chroma, float tuning_semitones,
                  float notes[SEMITONES_PER_OCTAVE])
{
    memset(notes, 0, SEMITONES_PER_OCTAVE * sizeof *notes);
    const int first = (int)ceilf((tuning_semitones - 0.5f) * CHROMA_STEPS_PER_SEMITONE);
    for (int offset = first; offset < first + CHROMA_STEPS_PER_SEMITONE; offset++) {
        const float nearness =
            cosf(PI_F * ((float)offset / CHROMA_STEPS_PER_SEMITONE - tuning_semitones));
        for (int note = 0; note < SEMITONES_PER_OCTAVE; note++) {
            const int step =
                (note * CHROMA_STEPS_PER_SEMITONE + offset + CHROMA_STEPS) % CHROMA_STEPS;
            notes[note] += nearness * nearness * chroma->steps[step];
        }
    }
}
