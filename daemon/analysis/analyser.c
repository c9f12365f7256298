#include "analysis/analyser.h"

#include <assert.h>

#include "analysis/hits.h"
#include "analysis/levels.h"
#include "analysis/spectrum.h"
#include "analysis/structure.h"
#include "analysis/tracker.h"

/* A short window for attacks, from 30 Hz to 10 kHz; a long one for notes, from G1 up. */
static const struct spectrum_shape ATTACK_SHAPE = {1024 / 24000.0f, 30, 23.4375f, FLUX_BANDS};
static const struct spectrum_shape HARMONY_SHAPE = {0.256f, 49, 0, HARMONY_BANDS};

static const float BAND_EDGES_HZ[BAND_COUNT + 1] = {0, 60, 250, 500, 2000, 4000, 6000, 1e5f};
static const float SPECTRUM_LOWEST_HZ = 40;

struct listener {
    struct front front;
    struct gate gate;
    struct levels levels;
    struct spectrum *attacks, *harmony;
    struct hits hits;
    struct tracker tracker;
    float quarter_edges_hz[SPECTRUM_BANDS + 1];
    struct structure structure;
    bool called[HIT_COUNT]; /* since the last hop */
    /* Asleep, only the gate listens. It wakes with a new tracker. */
    bool awake;
    int rate_hz;
    int64_t hops;
    float top_power; /* over this slice */
};

struct listener *listener_new(int rate_hz, int hop_frames)
{
    struct listener *listener = calloc(1, sizeof *listener);
    if (!listener)
        return NULL;
    listener->rate_hz = rate_hz;
    front_init(&listener->front, rate_hz, hop_frames);
    levels_init(&listener->levels);
    for (int edge = 0; edge <= SPECTRUM_BANDS; edge++)
        listener->quarter_edges_hz[edge] = SPECTRUM_LOWEST_HZ * exp2f(edge / 4.0f);
    listener->attacks = spectrum_new(&ATTACK_SHAPE, listener->front.work_rate_hz);
    listener->harmony = spectrum_new(&HARMONY_SHAPE, listener->front.low_rate_hz);
    if (!listener->attacks || !listener->harmony) {
        listener_free(listener);
        return NULL;
    }
    return listener;
}

void listener_free(struct listener *listener)
{
    if (!listener)
        return;
    spectrum_free(listener->attacks);
    spectrum_free(listener->harmony);
    free(listener);
}

static void wake(struct listener *listener, int64_t first_frame)
{
    struct front *front = &listener->front;
    front_restart(front);
    spectrum_clear(listener->attacks);
    spectrum_clear(listener->harmony);
    listener->hits = (struct hits){0};
    tracker_init(&listener->tracker,
                 &(struct tracker_timing){.first_frame = first_frame,
                                          .rate_hz = listener->rate_hz,
                                          .slice_frames = HOPS_PER_SLICE * front->hop_frames,
                                          .frames_per_sample = 1 << front->halvings,
                                          .delay_frames = front->delay_frames});
    listener->awake = true;
    listener->hops = 0;
    listener->top_power = 0;
}

static struct loudness measure(const struct listener *listener)
{
    struct loudness loudness = {.centre_hz = spectrum_centre_hz(listener->attacks),
                                .drive = listener->tracker.novelty.rise,
                                .musical = listener->tracker.musical};
    float total = 0;
    for (int band = 0; band < BAND_COUNT; band++) {
        float power =
            spectrum_power(listener->attacks, BAND_EDGES_HZ[band], BAND_EDGES_HZ[band + 1]);
        power += band == BAND_COUNT - 1 ? listener->top_power : 0;
        loudness.bands[band] = sqrtf(power);
        total += power;
    }
    spectrum_powers(listener->attacks, listener->quarter_edges_hz, SPECTRUM_BANDS, loudness.powers);
    loudness.level = sqrtf(total);
    return loudness;
}

static float beat_seconds(const struct listener *listener)
{
    const struct grid *grid = &listener->tracker.grid;
    return grid->running ? (float)grid->period_frames / (float)listener->rate_hz : 0;
}

static void hear_slice(struct listener *listener, const struct listen_options *options,
                       struct heard *heard)
{
    float bands[FLUX_BANDS], harmony[HARMONY_BANDS];
    bool has_harmony = listener->hops / HOPS_PER_SLICE % SLICES_PER_HARMONY == 0;
    spectrum_take(listener->attacks, bands);
    if (has_harmony)
        spectrum_take(listener->harmony, harmony);
    tracker_step(&listener->tracker, bands, has_harmony ? harmony : NULL, listener->gate.sounding,
                 options);
    heard->grid = listener->tracker.grid;
    heard->confidence = listener->tracker.confidence;

    listener->hits.wary = !listener->tracker.musical;
    float onset = hits_onset(&listener->hits, listener->tracker.novelty.rise);
    heard->hits[HIT_ONSET] = heard->active ? onset : 0;
    struct loudness loudness = measure(listener);
    levels_step(&listener->levels, &loudness, options, heard);
    const struct structure_slice slice = {.powers = loudness.powers,
                                          .bands = bands,
                                          .notes =
                                              has_harmony ? listener->tracker.chords.notes : NULL,
                                          .beat_s = beat_seconds(listener),
                                          .musical = listener->tracker.musical};
    structure_hear_slice(&listener->structure, &slice, heard);
    listener->top_power = 0;
    listener->awake = heard->active || !tracker_is_idle(&listener->tracker);
}

static void hear_hop(struct listener *listener, const float *const input[2], int64_t now,
                     const struct listen_options *options, struct heard *heard)
{
    float power = front_mix(&listener->front, input, options->channel);
    gate_step(&listener->gate, power, options, heard);
    if (heard->active && !listener->awake)
        wake(listener, now - listener->front.hop_frames);
    bool slice_ends = ++listener->hops % HOPS_PER_SLICE == 0;
    if (!listener->awake) {
        if (slice_ends)
            levels_step(&listener->levels, NULL, options, heard);
        return;
    }

    struct split split;
    front_split(&listener->front, &split);
    hits_step(&listener->hits, &split, power, db_to_gain(options->gate_db), heard);
    structure_hear_hop(&listener->structure, &listener->hits, beat_seconds(listener), heard);
    spectrum_feed(listener->attacks, split.samples, split.count);
    spectrum_feed(listener->harmony, split.low, split.low_count);
    fine_feed(&listener->tracker.fine, split.samples, split.count);
    listener->top_power += split.top_power / HOPS_PER_SLICE;
    if (slice_ends)
        hear_slice(listener, options, heard);
}

void listener_step(struct listener *listener, const float *const input[2], int64_t now,
                   const struct listen_options *options, struct heard *heard)
{
    memset(heard->hits, 0, sizeof heard->hits);
    hear_hop(listener, input, now, options, heard);
    for (int hit = HIT_DROP; hit < HIT_COUNT; hit++) {
        if (listener->called[hit])
            structure_call(&listener->structure, hit, heard);
        listener->called[hit] = false;
    }
    structure_end_hop(&listener->structure, heard);
}

void listener_call(struct listener *listener, enum hit hit)
{
    assert(hit >= HIT_DROP && hit < HIT_COUNT);
    listener->called[hit] = true;
}

void listener_save(const struct listener *listener, struct archive *archive)
{
    structure_save(&listener->structure, archive);
}

void listener_load(struct listener *listener, const struct archive *archive)
{
    structure_load(&listener->structure, archive);
}
