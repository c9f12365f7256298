#include "analysis/chroma.h"

static const float LOWEST_HZ = 39, HIGHEST_HZ = 1640;
static const float C0_HZ = 16.3516f;

/* A peak is measured from the mean of the bins round it, which drums and noise raise. */
enum { FLOOR_REACH_BINS = 8, PEAKS_MAX = BINS_MAX / 2 };
static const float PEAK_OVER_FLOOR = 1.3f;

/* The bass tends to play the roots of chords, so it counts for more: fully up to G2, and not at all
 * from G3. Both are in octaves from C0. */
static const float BASS_EXTRA = 1, BASS_END_OCTAVES = 3.58f;

/* A list of each measure, so that the arithmetic on them vectorises. */
struct peaks {
    int count;
    float bins[PEAKS_MAX], below[PEAKS_MAX], tops[PEAKS_MAX], above[PEAKS_MAX], floors[PEAKS_MAX];
};

static void find_floors(const float *magnitudes, int first, int end, float *restrict floors)
{
    for (int bin = first; bin < end; bin++) {
        float sum = 0;
#pragma GCC unroll 17
        for (int off = -FLOOR_REACH_BINS; off <= FLOOR_REACH_BINS; off++)
            sum += magnitudes[bin + off];
        floors[bin] = sum / (2 * FLOOR_REACH_BINS + 1);
    }
}

static void find_peaks(const struct spectrum_bins *bins, struct peaks *peaks)
{
    const int first = MAX((int)(LOWEST_HZ / bins->bin_hz), FLOOR_REACH_BINS);
    const int end = MIN((int)(HIGHEST_HZ / bins->bin_hz), bins->count - FLOOR_REACH_BINS);
    const float *magnitudes = bins->magnitudes;
    float floors[BINS_MAX];
    find_floors(magnitudes, first, end, floors);
    /* Each bin is listed, and only a peak is kept: a branch here would be a coin toss. */
    int listed[PEAKS_MAX + 1] = {0}, count = 0;
    for (int bin = first; bin < end; bin++) {
        const float least = MAX(magnitudes[bin - 1], PEAK_OVER_FLOOR * floors[bin] + 1e-9f);
        listed[count] = bin;
        count += (magnitudes[bin] > least) & (magnitudes[bin] >= magnitudes[bin + 1]);
    }
    peaks->count = count;
    for (int i = 0; i < count; i++) {
        const int bin = listed[i];
        peaks->bins[i] = (float)bin;
        peaks->below[i] = magnitudes[bin - 1];
        peaks->tops[i] = magnitudes[bin];
        peaks->above[i] = magnitudes[bin + 1];
        peaks->floors[i] = floors[bin];
    }
}

/* Where between the bins a peak lies: the top of the parabola through their logarithms. */
static float peak_offset_bins(const struct peaks *peaks, int i)
{
    const float below = quick_log(peaks->below[i] + 1e-12f);
    const float above = quick_log(peaks->above[i] + 1e-12f);
    const float curve = MIN(below - 2 * quick_log(peaks->tops[i]) + above, -1e-9f);
    return CLAMP(0.5f * (below - above) / curve, -0.5f, 0.5f);
}

static void add_peak(struct chroma *chroma, float octaves, float weight)
{
    const float place = octaves * CHROMA_STEPS;
    const int step = (int)place;
    const float share = place - (float)step;
    chroma->steps[step % CHROMA_STEPS] += weight * (1 - share);
    chroma->steps[(step + 1) % CHROMA_STEPS] += weight * share;
}

VECTORISED struct chroma chroma_of_spectrum(const struct spectrum *spectrum)
{
    const struct spectrum_bins bins = spectrum_bins(spectrum);
    struct peaks peaks;
    find_peaks(&bins, &peaks);
    float octaves[PEAKS_MAX], weights[PEAKS_MAX];
    for (int i = 0; i < peaks.count; i++) {
        const float hz = (peaks.bins[i] + peak_offset_bins(&peaks, i)) * bins.bin_hz;
        octaves[i] = quick_log(hz / C0_HZ) * (float)M_LOG2E;
        const float bass = CLAMP(BASS_END_OCTAVES - octaves[i], 0.0f, 1.0f);
        weights[i] = sqrtf(peaks.tops[i] - peaks.floors[i]) * (1 + BASS_EXTRA * bass);
    }
    struct chroma chroma = {{0}};
    float total = 1e-6f;
    for (int i = 0; i < peaks.count; i++) {
        add_peak(&chroma, octaves[i], weights[i]);
        total += weights[i];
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
