#include "mixer/decorrelator.h"

#include "base/numbers.h"
#include "mixer/delay_line.h"
#include "mixer/present_memory.h"
#include "mixer/sends.h"

enum {
    STAGES = 4,
    CHAINS_MAX = 2 * CHANNELS_MAX,
    /* By then the filters have fallen by over 120 dB. */
    RING_MS = 400,
};

/* A stage's delay lies between its entry and twice that. */
static const float shortest_ms[STAGES] = {1.1f, 2.3f, 4.7f, 9.1f};
/* From chain to chain it moves on by so much of that range. Of many random sets, this one left the
 * first 14 chains least alike for bands of noise from 40 to 1200 Hz. */
static const float steps[STAGES] = {0.128f, 0.064f, 0.659f, 0.424f};
static const float feedback = 0.5f;

/* One of the unlike signals. */
struct chain {
    float inputs[FILLS];
    struct delay_line stages[STAGES];
    uint64_t channels; /* the outputs that have a gain */
    float gains[CHANNELS_MAX];
};

struct decorrelator {
    int frames_to_ring;
    int chain_count;
    struct chain chains[CHAINS_MAX];
    size_t sample_count;
    float samples[];
};

/* A chain for each speaker or ear. One on the midline has a second, for the right side: the sides
 * then add up as powers, so it is as loud as the others however alike they are. */
static int route_to_speakers(const struct panner *panner, struct chain *chains)
{
    int count = 0;
    for (int channel = 0; channel < panner->channel_count; channel++) {
        const float gain = panner->fill[FILL_MONO][channel];
        if (gain == 0)
            continue;
        const int output = panner->kind == MIX_LAYOUT_BINAURAL ? channel / EAR_CHANNELS : channel;
        struct chain *chain = &chains[count++];
        chain->channels = channel_bit(output);
        chain->gains[output] = 1;
        if (panner->fill[FILL_LEFT][channel] != 0 && panner->fill[FILL_RIGHT][channel] != 0) {
            struct chain *second = &chains[count++];
            *second = *chain;
            chain->inputs[FILL_MONO] = chain->inputs[FILL_LEFT] = second->inputs[FILL_RIGHT] = gain;
        } else {
            for (int fill = 0; fill < FILLS; fill++)
                chain->inputs[fill] = panner->fill[fill][channel];
        }
    }
    return count;
}

/* Four unlike sounds from the corners of a tetrahedron are a diffuse field to the first order. */
static int route_to_ambix(struct chain *chains)
{
    static const float corners[AMBIX_CHANNELS][3] = {
        {1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    for (int i = 0; i < AMBIX_CHANNELS; i++) {
        float direction[3];
        for (int axis = 0; axis < 3; axis++)
            direction[axis] = corners[i][axis] / sqrtf(3);
        ambix_encode(direction, chains[i].gains);
        chains[i].channels = channel_bit(AMBIX_CHANNELS) - 1;
        chains[i].inputs[FILL_MONO] = 0.5f;
        chains[i].inputs[direction[AXIS_RIGHT] > 0 ? FILL_RIGHT : FILL_LEFT] = (float)M_SQRT1_2;
    }
    return AMBIX_CHANNELS;
}

static int stage_frames(int chain, int stage, int rate_hz)
{
    const float octaves = fmodf((float)(chain + 1) * steps[stage], 1);
    return delay_line_frames(shortest_ms[stage] * exp2f(octaves), rate_hz);
}

struct decorrelator *decorrelator_new(const struct panner *panner, int rate_hz)
{
    struct chain chains[CHAINS_MAX] = {0};
    const int count = panner->kind == MIX_LAYOUT_AMBIX ? route_to_ambix(chains)
                                                       : route_to_speakers(panner, chains);
    size_t sample_count = 0;
    for (int i = 0; i < count; i++)
        for (int stage = 0; stage < STAGES; stage++)
            sample_count += stage_frames(i, stage, rate_hz);
    struct decorrelator *decorrelator =
        allocate_present(sizeof *decorrelator + sample_count * sizeof(float));
    if (!decorrelator)
        return NULL;
    decorrelator->chain_count = count;
    decorrelator->sample_count = sample_count;
    memcpy(decorrelator->chains, chains, sizeof chains);
    float *memory = decorrelator->samples;
    for (int i = 0; i < count; i++)
        for (int stage = 0; stage < STAGES; stage++)
            delay_line_init(&decorrelator->chains[i].stages[stage], stage_frames(i, stage, rate_hz),
                            &memory);
    return decorrelator;
}

static void mix_chain(struct chain *chain, int index, const struct mix_context *context,
                      const float *const inputs[FILLS], struct bus *outputs)
{
    const struct kernels *kernels = context->kernels;
    _Alignas(64) float samples[QUANTUM_MAX] = {0};
    for (int fill = 0; fill < FILLS; fill++)
        if (inputs[fill] && chain->inputs[fill] != 0)
            kernels->add(inputs[fill], (struct slope){chain->inputs[fill]}, samples,
                         context->quantum);
    /* The pattern of signs parts the chains in the bass, where their delays are too short to. */
    for (int stage = 0; stage < STAGES; stage++) {
        const bool inverted = index >> (STAGES - 1 - stage) & 1;
        delay_line_allpass(&chain->stages[stage], kernels, inverted ? -feedback : feedback, samples,
                           context->quantum);
    }
    const struct slew *fader = &context->stems[STEM_CLIPS];
    for (uint64_t channels = chain->channels; channels;) {
        const int channel = channels_take(&channels);
        const float gain = chain->gains[channel];
        kernels->add(samples, slope_between(gain * fader->from, gain * fader->to, context->quantum),
                     bus_open(outputs, channel), context->quantum);
    }
}

void decorrelator_mix(struct decorrelator *decorrelator, const struct mix_context *context,
                      struct bus *sends, struct bus *outputs)
{
    const float *inputs[FILLS] = {0};
    for (int fill = 0; fill < FILLS; fill++)
        if (send_admit(sends, SEND_DECORRELATOR + fill, context)) {
            inputs[fill] = sends->channels[SEND_DECORRELATOR + fill];
            decorrelator->frames_to_ring = context->rate_hz * RING_MS / 1000;
        }
    if (decorrelator->frames_to_ring <= 0)
        return;
    for (int i = 0; i < decorrelator->chain_count; i++)
        mix_chain(&decorrelator->chains[i], i, context, inputs, outputs);
    decorrelator->frames_to_ring -= context->quantum;
    if (decorrelator->frames_to_ring <= 0)
        memset(decorrelator->samples, 0, decorrelator->sample_count * sizeof(float));
}
