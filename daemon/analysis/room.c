#include "analysis/room.h"

#include <aubio/aubio.h>
#include <stdlib.h>

#include "analysis/front_end.h"
#include "analysis/spill.h"

enum { WINDOW_HOPS = 2 * HOPS_PER_SLICE, WINDOW_MAX = WINDOW_HOPS * HOP_FRAMES_MAX };
_Static_assert(ROOM_DELAY_HOPS == WINDOW_HOPS - 1, "a hop is whole once the window has passed it");

/* Bands are about a third of an octave wide, but no narrower than the window can tell apart. */
static const float LEAST_WIDTH_HZ = 100, WIDTH_SHARE = 0.23f;
static const float POWER_SHARE = 2 / (SPILL_MEMORY_S * SLICES_PER_SECOND + 1); /* a slice */

/* A band opens when the room sounds and the band has this excess. It then closes slowly, so that
 * music keeps its shape. */
static const float OPENING_EXCESS = 2.5f;
enum { OPEN_SLICES = SLICES_PER_SECOND, CLOSING_SLICES = SLICES_PER_SECOND / 2 };
/* A bin holds a tone as far as it is so many times the mean of those on either side. */
static const float TONE_RATIO = 2;
enum { TONE_REACH_BINS = 3 };

/* What is expected is taken away so many times, since it scatters. */
static const float OVERSUBTRACTION = 1.3f;

/* The fill is the share of the time that the room's sound is near its recent peak. */
static const float NEAR_PEAK = 0.1f, PEAK_FALL = 0.99f; /* as powers; 4 dB a second */
static const float FILL_MEMORY_S = 2, SPARSE_FILL = 0.6f;

struct room {
    int rate_hz, hop_frames, fft_size;
    aubio_fft_t *fft;
    int first_bins[SPILL_BANDS + 1];
    float window[WINDOW_MAX];
    float windowed[2 * WINDOW_MAX], packed[2 * WINDOW_MAX];

    struct front_end front_end;
    struct spill spill;
    struct room_memory {
        int64_t hops;
        float heard[WINDOW_MAX], played[FEEDS_MAX][WINDOW_MAX]; /* the last window of each */
        float added[WINDOW_MAX];                                /* overlapping windows of output */
        struct spill_powers powers;
        float
            played_bins[WINDOW_MAX + TONE_REACH_BINS]; /* smoothed powers, of all feeds together */
        int open_slices[SPILL_BANDS];
        float added_peak, fill;
    } memory;
};

struct room *room_new(int rate_hz, int hop_frames)
{
    struct room *room = calloc(1, sizeof *room);
    if (!room)
        return NULL;
    room->rate_hz = rate_hz;
    room->hop_frames = hop_frames;
    room->fft_size = 2;
    while (room->fft_size < WINDOW_HOPS * hop_frames)
        room->fft_size *= 2;
    room->fft = new_aubio_fft(room->fft_size);
    if (!room->fft) {
        free(room);
        return NULL;
    }
    return room;
}

void room_free(struct room *room)
{
    if (room)
        del_aubio_fft(room->fft);
    free(room);
}

void room_restart(struct room *room)
{
    const int length = WINDOW_HOPS * room->hop_frames;
    for (int i = 0; i < length; i++)
        room->window[i] = sinf(PI_F * (i + 0.5f) / length);

    const float bin_hz = (float)room->rate_hz / room->fft_size;
    float edge_hz = bin_hz, widths_hz[SPILL_BANDS];
    room->first_bins[0] = 1;
    for (int band = 0; band < SPILL_BANDS; band++) {
        edge_hz += MAX(LEAST_WIDTH_HZ, WIDTH_SHARE * edge_hz);
        room->first_bins[band + 1] = MIN((int)lroundf(edge_hz / bin_hz), room->fft_size / 2);
        widths_hz[band] = bin_hz * MAX(room->first_bins[band + 1] - room->first_bins[band], 1);
    }
    front_end_init(&room->front_end, room->rate_hz, room->hop_frames);
    spill_init(&room->spill, widths_hz);
    memset(&room->memory, 0, sizeof room->memory);
}

/* NULL samples are silence. */
static void slide(const struct room *room, float window[WINDOW_MAX], const float *samples)
{
    const size_t hop = room->hop_frames, kept = (WINDOW_HOPS - 1) * hop;
    memmove(window, window + hop, kept * sizeof(float));
    if (samples)
        memcpy(window + kept, samples, hop * sizeof(float));
    else
        memset(window + kept, 0, hop * sizeof(float));
}

/* Leaves the half-complex spectrum in `packed`. */
static void measure(struct room *room, const float *samples, float powers[SPILL_BANDS])
{
    const int size = room->fft_size, length = WINDOW_HOPS * room->hop_frames;
    for (int i = 0; i < length; i++)
        room->windowed[i] = samples[i] * room->window[i];
    memset(room->windowed + length, 0, (size - length) * sizeof(float));
    aubio_fft_do_complex(room->fft, &(fvec_t){size, room->windowed}, &(fvec_t){size, room->packed});
    /* The window's mean square is a half, and half of the power lies in the mirrored bins. */
    const float scale = 4 / ((float)length * size);
    for (int band = 0; band < SPILL_BANDS; band++) {
        const int first = room->first_bins[band], count = room->first_bins[band + 1] - first;
        const float *real = room->packed + first, *imaginary = room->packed + size - first - count;
        powers[band] =
            scale * (dot_of(real, real, count) + dot_of(imaginary + 1, imaginary + 1, count));
    }
}

static void smooth(float smoothed[SPILL_BANDS], const float powers[SPILL_BANDS])
{
    for (int band = 0; band < SPILL_BANDS; band++)
        smoothed[band] = lerp(smoothed[band], powers[band] + TINY_POWER, POWER_SHARE);
}

static void measure_played(struct room *room)
{
    struct room_memory *memory = &room->memory;
    const int size = room->fft_size, top = room->first_bins[SPILL_BANDS];
    float *bins = memory->played_bins, powers[SPILL_BANDS];
    for (int bin = 1; bin < top; bin++)
        bins[bin] = bins[bin] * (1 - POWER_SHARE) + TINY_POWER;
    for (int feed = 0; feed < memory->powers.feeds; feed++) {
        measure(room, memory->played[feed], powers);
        smooth(memory->powers.played[feed], powers);
        for (int bin = 1; bin < top; bin++)
            bins[bin] += room->packed[bin] * room->packed[bin] +
                         room->packed[size - bin] * room->packed[size - bin];
    }
}

static void measure_tones(struct room *room)
{
    struct room_memory *memory = &room->memory;
    const float *bins = memory->played_bins;
    for (int band = 0; band < SPILL_BANDS; band++) {
        float tones = 0, total = TINY_POWER;
        for (int bin = room->first_bins[band]; bin < room->first_bins[band + 1]; bin++) {
            const float sides = bins[MAX(bin - TONE_REACH_BINS, 1)] + bins[bin + TONE_REACH_BINS];
            tones += MAX(bins[bin] - TONE_RATIO * sides / 2, 0);
            total += bins[bin];
        }
        memory->powers.tone_shares[band] = tones / total;
    }
}

/* Scales the bands in `packed`, and adds their window of sound to the output. */
static void resynthesise(struct room *room, const float gains[SPILL_BANDS])
{
    const int size = room->fft_size, top = room->first_bins[SPILL_BANDS];
    float *packed = room->packed;
    packed[0] = 0;
    memset(packed + top, 0, (size - 2 * top + 1) * sizeof(float));
    for (int band = 0; band < SPILL_BANDS; band++)
        for (int bin = room->first_bins[band]; bin < room->first_bins[band + 1]; bin++) {
            packed[bin] *= gains[band];
            packed[size - bin] *= gains[band];
        }
    aubio_fft_rdo_complex(room->fft, &(fvec_t){size, packed}, &(fvec_t){size, room->windowed});
    for (int i = 0; i < WINDOW_HOPS * room->hop_frames; i++)
        room->memory.added[i] += room->windowed[i] * room->window[i];
}

static void follow_fill(struct room_memory *memory, float added_power)
{
    memory->added_peak = MAX(memory->added_peak * PEAK_FALL, added_power + TINY_POWER);
    const float filled = added_power > NEAR_PEAK * memory->added_peak ? 1 : TINY_POWER;
    memory->fill = lerp(memory->fill, filled, 1 / (FILL_MEMORY_S * SLICES_PER_SECOND));
}

static void hear_slice(struct room *room, bool has_music)
{
    struct room_memory *memory = &room->memory;
    float powers[SPILL_BANDS], gains[SPILL_BANDS];
    measure_played(room);
    measure_tones(room);
    measure(room, memory->heard, powers);
    smooth(memory->powers.heard, powers);
    memory->powers.has_music = has_music;
    struct spill_verdict verdict;
    spill_step(&room->spill, &memory->powers, &verdict);

    for (int band = 0; band < SPILL_BANDS; band++) {
        int *open_slices = &memory->open_slices[band];
        const bool opens = verdict.room_sounds && verdict.excess[band] > OPENING_EXCESS;
        *open_slices = opens ? OPEN_SLICES : MAX(*open_slices - 1, 0);
        /* An attack passes before the smoothed power has risen to it. */
        const float power = MAX(memory->powers.heard[band], powers[band] / 2) + TINY_POWER;
        gains[band] = MAX(1 - OVERSUBTRACTION * verdict.expected[band] / power, 0) *
                      MIN((float)*open_slices / CLOSING_SLICES, 1);
        powers[band] *= gains[band] * gains[band];
    }
    follow_fill(memory, sum_of(powers, SPILL_BANDS));
    if (highest_of(gains, SPILL_BANDS) > 0)
        resynthesise(room, gains);
}

const float *room_step(struct room *room, const float *const input[2], enum AUDIO_CHANNEL channel,
                       const struct feeds *played, bool has_music)
{
    struct room_memory *memory = &room->memory;
    const int feeds = played ? played->count : 0;
    front_end_mix(&room->front_end, input, channel);
    slide(room, memory->heard, room->front_end.mono);
    slide(room, memory->added, NULL);
    memory->powers.feeds = MAX(memory->powers.feeds, feeds);
    for (int feed = 0; feed < memory->powers.feeds; feed++)
        slide(room, memory->played[feed], feed < feeds ? played->samples[feed] : NULL);
    if (++memory->hops % HOPS_PER_SLICE == 0)
        hear_slice(room, has_music);
    return memory->added;
}

float room_input_db(const struct room *room)
{
    return quick_db(sum_of(room->memory.powers.heard, SPILL_BANDS) + TINY_POWER);
}

bool room_is_sparse(const struct room *room)
{
    return room->memory.fill < SPARSE_FILL;
}

void room_save(const struct room *room, struct archive *archive)
{
    spill_save(&room->spill, archive);
}

void room_load(struct room *room, const struct archive *archive)
{
    spill_load(&room->spill, archive);
}
