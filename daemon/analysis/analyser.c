#include "analysis/analyser.h"

#include <assert.h>

#include "analysis/aubio_tracker.h"
#include "analysis/bands.h"
#include "analysis/drums.h"
#include "analysis/hits.h"
#include "analysis/key_finder.h"
#include "analysis/levels.h"
#include "analysis/spectrum.h"
#include "analysis/structure.h"
#include "analysis/tracker.h"

/* A long window for notes, from G1 up. */
static const struct spectrum_shape HARMONY_SHAPE = {0.256f, 49, 0, HARMONY_BANDS};

static const float SPECTRUM_LOWEST_HZ = 40;

struct analyser {
    struct front_end front_end;
    struct gate gate;
    struct levels levels;
    struct spectrum *attacks, *harmony;
    struct hits hits;
    struct drums drums;
    struct network *network;
    struct tracker tracker;
    struct aubio_tracker *aubio_tracker;
    struct key_finder key_finder;
    float quarter_edges_hz[SPECTRUM_BANDS + 1];
    struct structure structure;
    bool called[HIT_COUNT]; /* since the last hop */
    /* Asleep, only the gate listens. It wakes with a new tracker. */
    bool awake;
    int rate_hz;
    int64_t hops;
    float top_power; /* over this slice */
};

struct analyser *analyser_new(int rate_hz, int hop_frames)
{
    struct analyser *analyser = calloc(1, sizeof *analyser);
    if (!analyser)
        return NULL;
    analyser->rate_hz = rate_hz;
    front_end_init(&analyser->front_end, rate_hz, hop_frames);
    levels_init(&analyser->levels);
    for (int edge = 0; edge <= SPECTRUM_BANDS; edge++)
        analyser->quarter_edges_hz[edge] = SPECTRUM_LOWEST_HZ * exp2f(edge / 4.0f);
    analyser->attacks = spectrum_new(&ATTACK_SHAPE, analyser->front_end.work_rate_hz);
    analyser->harmony = spectrum_new(&HARMONY_SHAPE, analyser->front_end.low_rate_hz);
    analyser->aubio_tracker =
        aubio_tracker_new(analyser->front_end.work_rate_hz, 1 << analyser->front_end.halvings);
    analyser->network = network_new();
    if (!analyser->network || !analyser->attacks || !analyser->harmony ||
        !analyser->aubio_tracker) {
        analyser_free(analyser);
        return NULL;
    }
    return analyser;
}

void analyser_free(struct analyser *analyser)
{
    if (!analyser)
        return;
    spectrum_free(analyser->attacks);
    spectrum_free(analyser->harmony);
    aubio_tracker_free(analyser->aubio_tracker);
    network_free(analyser->network);
    free(analyser);
}

static void wake(struct analyser *analyser, int64_t first_frame)
{
    struct front_end *front_end = &analyser->front_end;
    front_end_restart(front_end);
    spectrum_clear(analyser->attacks);
    spectrum_clear(analyser->harmony);
    analyser->hits = (struct hits){0};
    analyser->drums = (struct drums){0};
    tracker_init(&analyser->tracker,
                 &(struct tracker_timing){.first_frame = first_frame,
                                          .rate_hz = analyser->rate_hz,
                                          .slice_frames = HOPS_PER_SLICE * front_end->hop_frames,
                                          .frames_per_sample = 1 << front_end->halvings,
                                          .delay_frames = front_end->delay_frames},
                 analyser->network);
    analyser->awake = true;
    analyser->hops = 0;
    analyser->top_power = 0;
}

static struct slice_levels measure(const struct analyser *analyser)
{
    struct slice_levels measured = {.drive = analyser->tracker.novelty.rise,
                                    .musical = analyser->tracker.musical};
    bands_measure(analyser->attacks, analyser->top_power, &measured);
    spectrum_powers(analyser->attacks, analyser->quarter_edges_hz, SPECTRUM_BANDS, measured.powers);
    return measured;
}

static float beat_length_s(const struct analyser *analyser)
{
    const struct grid *grid = &analyser->tracker.grid;
    return grid->running ? (float)grid->beat_frames / (float)analyser->rate_hz : 0;
}

static void hear_slice(struct analyser *analyser, const struct listen_options *options,
                       struct heard *heard)
{
    float bands[FLUX_BANDS], harmony[HARMONY_BANDS];
    bool has_harmony = analyser->hops / HOPS_PER_SLICE % SLICES_PER_HARMONY == 0;
    spectrum_take(analyser->attacks, bands);
    if (has_harmony)
        spectrum_take(analyser->harmony, harmony);
    tracker_step(&analyser->tracker, bands, has_harmony ? harmony : NULL, analyser->gate.sounding,
                 options);
    heard->grid = analyser->tracker.grid;
    heard->confidence = analyser->tracker.confidence;
    if (options->tracker == CLOCK_TRACKER_AUBIO)
        aubio_tracker_publish(analyser->aubio_tracker, options, heard);
    if (has_harmony)
        key_finder_hear(&analyser->key_finder, analyser->harmony,
                        (float)SLICES_PER_HARMONY / SLICES_PER_SECOND, analyser->tracker.musical,
                        heard);

    analyser->hits.wary = !analyser->tracker.musical;
    if (analyser->tracker.new_opinion)
        drums_step(&analyser->drums, &analyser->tracker.opinion, &analyser->tracker.network_input,
                   heard);
    float onset = hits_onset(&analyser->hits, analyser->tracker.novelty.rise);
    heard->hits[HIT_ONSET] = heard->active ? onset : 0;
    struct slice_levels measured = measure(analyser);
    measured.musical |= options->in_room;
    levels_step(&analyser->levels, &measured, options, heard);
    const struct structure_slice slice = {.powers = measured.powers,
                                          .bands = bands,
                                          .notes =
                                              has_harmony ? analyser->tracker.chords.notes : NULL,
                                          .beat_s = beat_length_s(analyser),
                                          .musical = analyser->tracker.musical};
    structure_hear_slice(&analyser->structure, &slice, heard);
    analyser->top_power = 0;
    analyser->awake = heard->active || !tracker_is_idle(&analyser->tracker);
    if (!analyser->awake)
        key_finder_forget(&analyser->key_finder, heard);
}

static void hear_hop(struct analyser *analyser, const float *const input[2], int64_t now,
                     const struct listen_options *options, struct heard *heard)
{
    float power = front_end_mix(&analyser->front_end, input, options->channel);
    gate_step(&analyser->gate, power, options, heard);
    if (heard->active && !analyser->awake)
        wake(analyser, now - analyser->front_end.hop_frames);
    bool slice_ends = ++analyser->hops % HOPS_PER_SLICE == 0;
    if (!analyser->awake) {
        if (slice_ends)
            levels_step(&analyser->levels, NULL, options, heard);
        return;
    }

    struct split split;
    front_end_split(&analyser->front_end, &split);
    hits_step(&analyser->hits, &split, power, db_to_gain(options->gate_db), heard);
    heard->hits[HIT_SNARE] = heard->hits[HIT_HAT] = 0; /* The network hears them better. */
    kick_witness_hop(&analyser->tracker.kick_witness, heard->hits[HIT_KICK] > 0);
    structure_hear_hop(&analyser->structure, &analyser->hits, beat_length_s(analyser), heard);
    spectrum_feed(analyser->attacks, split.samples, split.count);
    spectrum_feed(analyser->harmony, split.low, split.low_count);
    network_input_hop(&analyser->tracker.network_input, &split);
    grid_fit_feed(&analyser->tracker.grid_fit, split.samples, split.count);
    if (options->tracker == CLOCK_TRACKER_AUBIO)
        aubio_tracker_feed(analyser->aubio_tracker, split.samples, split.count,
                           now - analyser->front_end.delay_frames, options->aubio_onset,
                           heard->active);
    analyser->top_power += split.top_power / HOPS_PER_SLICE;
    if (slice_ends)
        hear_slice(analyser, options, heard);
}

void analyser_step(struct analyser *analyser, const float *const input[2], int64_t now,
                   const struct listen_options *options, struct heard *heard)
{
    memset(heard->hits, 0, sizeof heard->hits);
    analyser->structure.any_sound_counts = options->in_room;
    hear_hop(analyser, input, now, options, heard);
    heard->music = heard->active ? analyser->tracker.music_gate.chance : 0;
    heard->no_music = !options->in_room && analyser->awake && analyser->tracker.music_gate.closed;
    for (int hit = HIT_DROP; hit < HIT_COUNT; hit++) {
        if (analyser->called[hit])
            structure_call(&analyser->structure, hit, heard);
        analyser->called[hit] = false;
    }
    structure_end_hop(&analyser->structure, heard);
    if (heard->hits[HIT_TRACK] > 0)
        key_finder_restart(&analyser->key_finder);
}

void analyser_sleep(struct analyser *analyser)
{
    analyser->gate = (struct gate){0};
    analyser->awake = false;
}

void analyser_call(struct analyser *analyser, enum hit hit)
{
    assert(hit >= HIT_DROP && hit < HIT_COUNT);
    analyser->called[hit] = true;
}

void analyser_save(const struct analyser *analyser, const struct heard *heard,
                   struct archive *archive)
{
    structure_save(&analyser->structure, archive);
    key_finder_save(&analyser->key_finder, &heard->key, archive);
}

void analyser_load(struct analyser *analyser, struct heard *heard, const struct archive *archive)
{
    structure_load(&analyser->structure, archive);
    key_finder_load(&analyser->key_finder, &heard->key, archive);
}
