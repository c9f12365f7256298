/* Mixes in quanta on the absolute grid of frames, a few ahead of what is handed out. The grid makes
 * the samples independent of the period, and the quanta in hand are the limiter's look-ahead. */
#include "mixer/mixer.h"

#include <assert.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "mixer/alignment.h"
#include "mixer/binaural.h"
#include "mixer/cue_queue.h"
#include "mixer/decorrelator.h"
#include "mixer/limiter.h"
#include "mixer/passthrough.h"
#include "mixer/present_memory.h"
#include "mixer/reverb.h"
#include "mixer/sends.h"
#include "mixer/test_noise.h"
#include "mixer/voice_pool.h"

enum {
    BLOCKS_MAX = RATE_MAX_HZ / 1000 * MIXER_AHEAD_MS / QUANTUM_MAX,
    /* More cues than this in one quantum wait for the next. */
    CUES_PER_QUANTUM_MAX = 4 * CUE_QUEUE_MAX,
    AIR_CORNER_HZ = 3000,
    TAIL_MS = 2,
};

_Static_assert(BLOCKS_MAX >= 2, "the limiter looks at least one block ahead");
_Static_assert(2 * KERNEL_BLOCK <= RATE_MIN_HZ * MIXER_AHEAD_MS / 1000,
               "two of the shortest quanta fit in the look-ahead at the lowest rate");
_Static_assert(QUANTUM_MAX % KERNEL_BLOCK == 0 && KERNEL_BLOCK % LANES == 0,
               "a quantum is a whole count for the kernels");

/* Until the engine has spoken, voices are heard as they are, and nothing else is. */
static const struct master_cue first_master = {
    .gains = {[STEM_CLIPS] = 1, [STEM_BIRDS] = 1, [STEM_TEST] = 1},
    .law = {.rolloff_db = 3, .air_distance_m = 40}};

/* A quantum of the output channels that has been mixed, but not yet handed out in full. */
struct block {
    struct bus bus;
    float peak;
};

/* The main outputs, or those of a [bus NAME]. */
struct output_set {
    struct block blocks[BLOCKS_MAX];
    struct limiter limiter;
    struct binaural *binaural; /* NULL in other layouts */
    struct decorrelator *decorrelator;
    struct reverb *reverbs[VOICE_STEMS]; /* alike, but apart so that a stem's gain has its tail */
    struct bus sends;
    _Alignas(64) float send_channels[SEND_CHANNELS][QUANTUM_MAX];
};

enum { OUTPUT_SETS_MAX = 1 + BUSES_MAX };

struct mixer {
    struct mix_context context;
    struct layout layout;
    struct voice_pool pool;
    struct cue_queue queue;
    struct test_noise test_noise;
    struct passthrough passthrough;
    struct speaker_goals speaker_goals;
    /* The music is aligned apart, so that the alignment of the voices can come before the limiter.
     */
    struct alignment *voice_alignment, *music_alignment;
    bool has_master;
    _Atomic uint32_t late_cues;

    struct output_set sets[OUTPUT_SETS_MAX]; /* the main one first */
    int set_count;
    struct slope input_gains[BLOCKS_MAX], backing_gains[BLOCKS_MAX];
    int block_count;
    int oldest;      /* the block that is being handed out */
    int blocks_held; /* from that one on */
    int offset;      /* its next frame */
    bool limited;    /* it has been through the limiter */
    _Alignas(64) float channels[][QUANTUM_MAX];
};

static void mix_context_init(struct mix_context *context, const struct layout *layout,
                             const struct hrtf *hrtf, int rate_hz, int quantum)
{
    context->kernels = kernels_best();
    interpolator_init(&context->interpolator, context->kernels);
    panner_init(&context->panner, layout, hrtf);
    lowpass_init(&context->air, AIR_CORNER_HZ, rate_hz);
    context->rate_hz = rate_hz;
    context->quantum = quantum;
    context->slew_quanta = (rate_hz * CUE_RAMP_MS / 1000 + quantum / 2) / quantum;
    context->short_fade_frames = rate_hz * CUE_SHORT_FADE_MS / 1000;
    context->tail_frames = rate_hz * TAIL_MS / 1000;
    context->law = first_master.law;
    for (int stem = 0; stem < STEM_COUNT; stem++)
        context->stems[stem] = slew_at(first_master.gains[stem]);
}

static bool output_set_init(struct mixer *mixer, int index, const struct hrtf *hrtf)
{
    struct output_set *set = &mixer->sets[index];
    limiter_init(&set->limiter, mixer->context.rate_hz, mixer->context.quantum);
    for (int i = 0; i < mixer->block_count; i++)
        set->blocks[i].bus.channels =
            mixer->channels + (index * mixer->block_count + i) * mixer->layout.channels;
    set->sends.channels = set->send_channels;
    set->decorrelator = decorrelator_new(&mixer->context.panner, mixer->context.rate_hz);
    if (!set->decorrelator)
        return false;
    for (int stem = 0; stem < VOICE_STEMS; stem++) {
        set->reverbs[stem] = reverb_new(&mixer->layout, mixer->context.rate_hz);
        if (!set->reverbs[stem])
            return false;
    }
    if (mixer->layout.kind != MIX_LAYOUT_BINAURAL)
        return true;
    set->binaural = allocate_present(sizeof *set->binaural);
    if (set->binaural)
        binaural_init(set->binaural, hrtf);
    return set->binaural != NULL;
}

struct mixer *mixer_new(const struct layout *layout, const struct hrtf *hrtf, int rate_hz,
                        int64_t first_frame, int bus_count)
{
    assert(bus_count >= 0 && bus_count <= BUSES_MAX);
    assert(rate_hz >= RATE_MIN_HZ && rate_hz <= RATE_MAX_HZ);
    assert(layout->channels >= 1 && layout->channels <= CHANNELS_MAX);
    assert(hrtf || layout->kind != MIX_LAYOUT_BINAURAL);
    const int ahead_frames = rate_hz * MIXER_AHEAD_MS / 1000;
    int quantum = QUANTUM_MAX;
    while (quantum > KERNEL_BLOCK && 2 * quantum > ahead_frames)
        quantum /= 2;
    const int block_count = CLAMP(ahead_frames / quantum, 2, BLOCKS_MAX);

    struct mixer *mixer =
        allocate_present(sizeof *mixer + (size_t)(1 + bus_count) * block_count * layout->channels *
                                             sizeof mixer->channels[0]);
    if (!mixer)
        return NULL;
    mixer->layout = *layout;
    mix_context_init(&mixer->context, layout, hrtf, rate_hz, quantum);
    voice_pool_init(&mixer->pool);
    cue_queue_init(&mixer->queue);
    passthrough_init(&mixer->passthrough, layout->channels, rate_hz);
    mixer->block_count = block_count;
    mixer->set_count = 1 + bus_count;
    for (int channel = 0; channel < layout->channels; channel++)
        mixer->speaker_goals.channels[channel].gain = 1;
    mixer->voice_alignment = alignment_new(layout, rate_hz);
    mixer->music_alignment = alignment_new(layout, rate_hz);
    bool complete = mixer->voice_alignment && mixer->music_alignment;
    for (int i = 0; complete && i < mixer->set_count; i++)
        complete = output_set_init(mixer, i, hrtf);
    if (!complete) {
        mixer_free(mixer);
        return NULL;
    }
    mixer->offset = (int)((first_frame % quantum + quantum) % quantum);
    mixer->context.frame = first_frame - mixer->offset;
    return mixer;
}

void mixer_free(struct mixer *mixer)
{
    if (!mixer)
        return;
    free(mixer->voice_alignment);
    free(mixer->music_alignment);
    for (int i = 0; i < mixer->set_count; i++) {
        free(mixer->sets[i].binaural);
        free(mixer->sets[i].decorrelator);
        for (int stem = 0; stem < VOICE_STEMS; stem++)
            free(mixer->sets[i].reverbs[stem]);
    }
    free(mixer);
}

static void set_reverb(struct mix_context *context, const struct master_cue *master, bool at_once)
{
    if (master->reverb_gain > 0) {
        assert(master->reverb_time_s > 0);
        const float fall_db = 60 / master->reverb_time_s;
        if (!mix_context_has_reverb(context)) {
            context->reverb_fall_db = slew_at(fall_db);
            context->reverb_opening = slew_at(at_once ? 1 : 0);
        }
        slew_aim(&context->reverb_fall_db, fall_db, context->slew_quanta);
        slew_aim(&context->reverb_opening, 1, context->slew_quanta);
    }
    if (at_once)
        context->reverb_gain = slew_at(master->reverb_gain);
    else
        slew_aim(&context->reverb_gain, master->reverb_gain, context->slew_quanta);
}

static void set_master(struct mixer *mixer, const struct master_cue *master)
{
    struct mix_context *context = &mixer->context;
    const bool nothing_to_ramp_from = !mixer->has_master && !mixer->pool.sounding;
    for (int stem = 0; stem < STEM_COUNT; stem++)
        if (nothing_to_ramp_from && stem != STEM_INPUT && stem != STEM_BACKING)
            context->stems[stem] = slew_at(master->gains[stem]);
        else
            slew_aim(&context->stems[stem], master->gains[stem], context->slew_quanta);
    set_reverb(context, master, nothing_to_ramp_from);
    if (master->law.rolloff_db != context->law.rolloff_db ||
        master->law.air_distance_m != context->law.air_distance_m) {
        context->law = master->law;
        voice_pool_aim(&mixer->pool, context);
    }
    mixer->speaker_goals.crossover_hz = master->crossover_hz;
    mixer->has_master = true;
}

static void set_speaker(struct mixer *mixer, const struct speaker_cue *speaker)
{
    assert(speaker->channel >= 0 && speaker->channel < CHANNELS_MAX);
    mixer->speaker_goals.channels[speaker->channel] = *speaker;
    mixer->speaker_goals.given = true;
}

static void handle_cue(struct mixer *mixer, const struct cue *cue)
{
    assert(cue->output_set >= 0 && cue->output_set < mixer->set_count);
    /* A cancel is meant for at once, so it is never late. */
    if (cue->frame < mixer->context.frame && cue->kind != CUE_CANCEL)
        atomic_fetch_add_explicit(&mixer->late_cues, 1, memory_order_relaxed);
    if (cue->kind == CUE_MASTER)
        set_master(mixer, &cue->master);
    else if (cue->kind == CUE_SPEAKER)
        set_speaker(mixer, &cue->speaker);
    else if (cue->kind != CUE_TEST)
        voice_pool_handle_cue(&mixer->pool, &mixer->context, cue);
    else if (cue->test.channel < mixer->layout.channels)
        test_noise_start(&mixer->test_noise, &mixer->context, cue,
                         mixer->layout.speakers[cue->test.channel].role);
}

static void take_cues(struct mixer *mixer, struct ring *cues)
{
    const struct cue *cue;
    for (; mixer->queue.heap.count < CUE_QUEUE_MAX && (cue = ring_peek(cues)); ring_skip(cues)) {
        if (cue->kind == CUE_MASTER && !mixer->has_master)
            set_master(mixer, &cue->master);
        if (cue->kind == CUE_SPEAKER && !mixer->has_master)
            set_speaker(mixer, &cue->speaker);
        cue_queue_push(&mixer->queue, cue);
    }
}

static void handle_due_cues(struct mixer *mixer, struct ring *cues)
{
    const int64_t next_frame = mixer->context.frame + mixer->context.quantum;
    for (int i = 0; i < CUES_PER_QUANTUM_MAX; i++) {
        take_cues(mixer, cues);
        const struct cue *cue = cue_queue_pop(&mixer->queue, next_frame);
        if (!cue)
            return;
        handle_cue(mixer, cue);
    }
}

/* Finds the block's peak, and silences a channel that has overflowed. */
static void measure(const struct mix_context *context, struct block *block)
{
    block->peak = 0;
    for (uint64_t channels = block->bus.used; channels;) {
        const int channel = channels_take(&channels);
        const float peak = context->kernels->peak(block->bus.channels[channel], context->quantum);
        if (isfinite(peak))
            block->peak = MAX(block->peak, peak);
        else
            block->bus.used &= ~channel_bit(channel);
    }
}

static void mix_quantum(struct mixer *mixer, struct ring *cues, int block)
{
    struct mix_context *context = &mixer->context;
    handle_due_cues(mixer, cues);
    for (int stem = 0; stem < STEM_COUNT; stem++)
        slew_step(&context->stems[stem]);
    slew_step(&context->reverb_gain);
    slew_step(&context->reverb_fall_db);
    slew_step(&context->reverb_opening);
    const struct slew *input = &context->stems[STEM_INPUT],
                      *backing = &context->stems[STEM_BACKING];
    mixer->input_gains[block] = slope_between(input->from, input->to, context->quantum);
    mixer->backing_gains[block] = slope_between(backing->from, backing->to, context->quantum);

    struct voice_buses buses[OUTPUT_SETS_MAX];
    for (int i = 0; i < mixer->set_count; i++) {
        struct output_set *set = &mixer->sets[i];
        set->blocks[block].bus.used = 0;
        set->sends.used = 0;
        buses[i].direct = set->binaural ? &set->binaural->bus : &set->blocks[block].bus;
        buses[i].sends = &set->sends;
    }
    voice_pool_mix(&mixer->pool, context, buses);
    for (int i = 0; i < mixer->set_count; i++) {
        struct output_set *set = &mixer->sets[i];
        struct bus *outputs = &set->blocks[block].bus;
        if (set->binaural)
            binaural_render(set->binaural, context, outputs);
        decorrelator_mix(set->decorrelator, context, &set->sends, outputs);
        for (int stem = 0; stem < VOICE_STEMS; stem++)
            reverb_mix(set->reverbs[stem], context, stem, &set->sends, outputs);
        if (i == 0) {
            test_noise_mix(&mixer->test_noise, context, outputs);
            alignment_begin(mixer->voice_alignment, context, &mixer->speaker_goals);
            alignment_run(mixer->voice_alignment, context, outputs, 0, context->quantum);
        }
        measure(context, &set->blocks[block]);
    }
    context->frame += context->quantum;
}

static int block_ahead(const struct mixer *mixer, int ahead)
{
    assert(ahead < mixer->block_count);
    const int index = mixer->oldest + ahead;
    return index < mixer->block_count ? index : index - mixer->block_count;
}

static void limit_oldest(const struct mixer *mixer, struct output_set *set)
{
    float peaks[BLOCKS_MAX] = {0};
    for (int ahead = 0; ahead < mixer->block_count; ahead++)
        peaks[ahead] = set->blocks[block_ahead(mixer, ahead)].peak;
    const struct slope gain = limiter_step(&set->limiter, peaks, mixer->block_count);
    const struct bus *bus = &set->blocks[mixer->oldest].bus;
    if (gain.start != 1 || gain.step != 0)
        for (uint64_t channels = bus->used; channels;)
            mixer->context.kernels->scale(bus->channels[channels_take(&channels)], gain,
                                          mixer->context.quantum);
}

/* Mixes as far ahead as is allowed, and takes the oldest blocks through their limiters. */
static void finish_oldest(struct mixer *mixer, struct ring *cues)
{
    while (mixer->blocks_held < mixer->block_count)
        mix_quantum(mixer, cues, block_ahead(mixer, mixer->blocks_held++));
    for (int i = 0; i < mixer->set_count; i++)
        limit_oldest(mixer, &mixer->sets[i]);
    alignment_begin(mixer->music_alignment, &mixer->context, &mixer->speaker_goals);
    mixer->limited = true;
}

static void hand_out(const struct mixer *mixer, const struct bus *bus, struct passthrough_span span,
                     float *const *outputs)
{
    for (int channel = 0; channel < mixer->layout.channels; channel++) {
        float *out = outputs[channel] + span.first;
        if (bus->used & channel_bit(channel))
            memcpy(out, bus->channels[channel] + span.offset, span.count * sizeof *out);
        else
            memset(out, 0, span.count * sizeof *out);
    }
}

void mixer_run(struct mixer *mixer, struct ring *cues, const float *const input[2],
               const float *const backing[2], float *const *outputs, int frames)
{
    for (int done = 0; done < frames;) {
        if (!mixer->limited)
            finish_oldest(mixer, cues);
        const int block = mixer->oldest;
        const struct passthrough_span span = {
            done, mixer->offset, MIN(frames - done, mixer->context.quantum - mixer->offset)};
        const struct passthrough_feed feeds[2] = {{input, mixer->input_gains[block]},
                                                  {backing, mixer->backing_gains[block]}};
        for (int i = 0; i < mixer->set_count; i++)
            hand_out(mixer, &mixer->sets[i].blocks[block].bus, span,
                     outputs + i * mixer->layout.channels);
        passthrough_add(&mixer->passthrough, &mixer->context, feeds, mixer->music_alignment, span,
                        outputs);
        done += span.count;
        mixer->offset += span.count;
        if (mixer->offset == mixer->context.quantum) {
            mixer->oldest = (mixer->oldest + 1) % mixer->block_count;
            mixer->blocks_held--;
            mixer->offset = 0;
            mixer->limited = false;
        }
    }
}

uint32_t mixer_late_cues(const struct mixer *mixer)
{
    return atomic_load_explicit(&mixer->late_cues, memory_order_relaxed);
}
