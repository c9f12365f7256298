#include "analysis/light_analyser.h"

#include "analysis/bands.h"
#include "analysis/flux.h"
#include "analysis/hits.h"

/* Once the gate has been closed for this long, only the gate listens. A shorter silence is a rest,
 * across which a soft hit is still weighed against a loud one. */
enum { SLEEP_HOPS = 4 * HOPS_PER_SECOND };

struct light_analyser {
    struct front_end front_end;
    struct gate gate;
    struct levels levels;
    struct spectrum *attacks;
    struct flux flux;
    struct hits hits;
    int waking_hops; /* until it sleeps */
    int64_t hops;
    float top_power; /* over this slice */
};

struct light_analyser *light_analyser_new(int rate_hz, int hop_frames)
{
    struct light_analyser *analyser = calloc(1, sizeof *analyser);
    if (!analyser)
        return NULL;
    front_end_init(&analyser->front_end, rate_hz, hop_frames);
    levels_init(&analyser->levels);
    analyser->attacks = spectrum_new(&ATTACK_SHAPE, analyser->front_end.work_rate_hz);
    if (analyser->attacks)
        return analyser;
    free(analyser);
    return NULL;
}

void light_analyser_free(struct light_analyser *analyser)
{
    if (analyser)
        spectrum_free(analyser->attacks);
    free(analyser);
}

void light_analyser_restart(struct light_analyser *analyser)
{
    struct front_end *front_end = &analyser->front_end;
    front_end_init(front_end, front_end->rate_hz, front_end->hop_frames);
    levels_init(&analyser->levels);
    analyser->gate = (struct gate){0};
    analyser->waking_hops = 0;
    analyser->hops = 0;
}

static void wake(struct light_analyser *analyser)
{
    front_end_restart(&analyser->front_end);
    spectrum_clear(analyser->attacks);
    analyser->flux = (struct flux){0};
    analyser->hits = (struct hits){0};
    analyser->hops = 0;
    analyser->top_power = 0;
}

static void hear_slice(struct light_analyser *analyser, const struct listen_options *options,
                       struct heard *heard)
{
    float bands[FLUX_BANDS];
    struct novelty novelty;
    spectrum_take(analyser->attacks, bands);
    flux_step(&analyser->flux, bands, &novelty);
    const float onset = hits_onset(&analyser->hits, novelty.rise);
    heard->hits[HIT_ONSET] = heard->active ? onset : 0;

    /* Whatever passes an instrument's own gate is taken for its music. */
    struct slice_levels measured = {.drive = novelty.rise, .musical = analyser->gate.sounding};
    bands_measure(analyser->attacks, analyser->top_power, &measured);
    levels_step(&analyser->levels, &measured, options, heard);
    analyser->top_power = 0;
}

void light_analyser_step(struct light_analyser *analyser, const float *const input[2],
                         const struct listen_options *options, struct heard *heard)
{
    memset(heard->hits, 0, sizeof heard->hits);
    const float power = front_end_mix(&analyser->front_end, input, options->channel);
    gate_step(&analyser->gate, power, options, heard);
    if (heard->active && analyser->waking_hops == 0)
        wake(analyser);
    analyser->waking_hops = heard->active ? SLEEP_HOPS : MAX(analyser->waking_hops - 1, 0);
    const bool slice_ends = ++analyser->hops % HOPS_PER_SLICE == 0;
    if (analyser->waking_hops == 0) {
        if (slice_ends)
            levels_step(&analyser->levels, NULL, options, heard);
        return;
    }

    struct split split;
    front_end_split(&analyser->front_end, &split);
    hits_step(&analyser->hits, &split, power, db_to_gain(options->gate_db), heard);
    spectrum_feed(analyser->attacks, split.samples, split.count);
    analyser->top_power += split.top_power / HOPS_PER_SLICE;
    if (slice_ends)
        hear_slice(analyser, options, heard);
}
