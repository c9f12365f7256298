#include "mixer/voice_output.h"

#include "base/numbers.h"
#include "mixer/sends.h"

void voice_output_start(struct voice_output *output, const struct mix_context *context,
                        const struct cue *cue, enum stem stem, const struct spread *spread)
{
    output->stem = stem;
    output->gain = slew_at(cue->gain);
    output->send = slew_at(cue->send);
    output->spread = *spread;
    output->aim_quanta_left = 0;
    memcpy(output->place, cue->place, sizeof output->place);
    memset(output->air_state, 0, sizeof output->air_state);
    memset(output->ear_history, 0, spread->sides * sizeof output->ear_history[0]);
    panner_aim(&context->panner, &context->law, output->place, spread, &output->goal);
    output->aim.dullness = output->goal.dullness;
    memcpy(output->aim.sides, output->goal.sides, spread->sides * sizeof output->aim.sides[0]);
}

void voice_output_aim(struct voice_output *output, const struct mix_context *context)
{
    panner_aim(&context->panner, &context->law, output->place, &output->spread, &output->goal);
    for (int side = 0; side < output->spread.sides; side++)
        output->aim.sides[side].channels |= output->goal.sides[side].channels;
    output->aim_quanta_left = context->slew_quanta;
}

void voice_output_begin(struct voice_output *output)
{
    slew_step(&output->gain);
    slew_step(&output->send);
}

/* How a part of the aim changes over this quantum. */
static struct slope aim_slope(const struct voice_output *output, const struct mix_context *context,
                              float now, float goal)
{
    return slope_between(now, slew_towards(now, goal, output->aim_quanta_left), context->quantum);
}

static void add_to_channels(const struct voice_output *output, const struct mix_context *context,
                            int side, uint64_t channels, const float *samples, struct bus *bus)
{
    const struct slew *stem = &context->stems[output->stem];
    const float from = output->gain.from * stem->from;
    const float to = output->gain.to * stem->to;
    while (channels) {
        const int channel = channels_take(&channels);
        const float now = output->aim.sides[side].gains[channel];
        const float next =
            slew_towards(now, output->goal.sides[side].gains[channel], output->aim_quanta_left);
        context->kernels->add(samples, slope_between(now * from, next * to, context->quantum),
                              bus_open(bus, channel), context->quantum);
    }
}

static void add_to_ears(struct voice_output *output, const struct mix_context *context, int side,
                        const float *samples, struct bus *bus)
{
    /* Frames after the quantum are read when the lag is least, though with no weight. */
    float recent[EAR_HISTORY_FRAMES + QUANTUM_MAX + CUBIC_REACH], scratch[QUANTUM_MAX];
    float *history = output->ear_history[side];
    memcpy(recent, history, sizeof output->ear_history[side]);
    memcpy(recent + EAR_HISTORY_FRAMES, samples, context->quantum * sizeof *samples);
    memset(recent + EAR_HISTORY_FRAMES + context->quantum, 0, CUBIC_REACH * sizeof *recent);
    memcpy(history, recent + context->quantum, sizeof output->ear_history[side]);
    for (int ear = 0; ear < 2; ear++) {
        const uint64_t ear_channels = (channel_bit(EAR_CHANNELS) - 1) << (ear * EAR_CHANNELS);
        const uint64_t channels = output->aim.sides[side].channels & ear_channels;
        if (!channels)
            continue;
        const struct slope lag = aim_slope(output, context, output->aim.sides[side].lag_frames[ear],
                                           output->goal.sides[side].lag_frames[ear]);
        const double first = EAR_HISTORY_FRAMES - EAR_LAG_MIN_FRAMES - (double)lag.start;
        const struct stride stride = {(uint64_t)(first * STRIDE_ONE),
                                      (uint64_t)((1 - (double)lag.step) * STRIDE_ONE)};
        add_to_channels(
            output, context, side, channels,
            interpolator_read(&context->interpolator, recent, stride, scratch, context->quantum),
            bus);
    }
}

/* Adds to a send by a part of the aim, times the voice's gain and a further one. */
static void add_to_send(const struct voice_output *output, const struct mix_context *context,
                        float now, float goal, const struct slew *further, const float *samples,
                        struct bus *sends, int channel)
{
    const float from = now * output->gain.from * further->from;
    const float to =
        slew_towards(now, goal, output->aim_quanta_left) * output->gain.to * further->to;
    if (from != 0 || to != 0)
        context->kernels->add(samples, slope_between(from, to, context->quantum),
                              bus_open(sends, channel), context->quantum);
}

/* The commonest sound is a point at rest, on one or two speakers. */
static bool is_resting_point(const struct voice_output *output, const struct mix_context *context,
                             int side)
{
    const uint64_t channels = output->aim.sides[side].channels;
    const uint64_t after_first = channels & (channels - 1);
    return !output->aim_quanta_left && channels && !(after_first & (after_first - 1)) &&
           output->aim.dullness > 0 && output->aim.dullness < 1 && slew_is_level(&output->gain) &&
           slew_is_level(&output->send) && slew_is_level(&context->stems[output->stem]) &&
           !output->spread.decorrelate && context->panner.kind != MIX_LAYOUT_BINAURAL;
}

static void add_resting_point(struct voice_output *output, const struct mix_context *context,
                              int side, const float *samples, const struct voice_buses *buses)
{
    const struct side_aim *aim = &output->aim.sides[side];
    const float gain = output->gain.to * context->stems[output->stem].to;
    const float send = aim->reverb_send * output->gain.to * output->send.to;
    struct outlet outlets[OUTLETS];
    int count = 0;
    for (uint64_t channels = aim->channels; channels;) {
        const int channel = channels_take(&channels);
        outlets[count++] =
            (struct outlet){bus_open(buses->direct, channel), aim->gains[channel] * gain};
    }
    if (send != 0 && mix_context_has_reverb(context))
        outlets[count++] =
            (struct outlet){bus_open(buses->sends, SEND_REVERB + (int)output->stem), send};
    while (count < OUTLETS)
        outlets[count++] = (struct outlet){outlets[0].out, 0};
    context->kernels->dull_and_add(&context->air, &output->air_state[side], samples,
                                   output->aim.dullness, outlets, context->quantum);
}

void voice_output_add(struct voice_output *output, const struct mix_context *context, int side,
                      const float *samples, float *scratch, const struct voice_buses *buses)
{
    if (is_resting_point(output, context, side)) {
        add_resting_point(output, context, side, samples, buses);
        return;
    }
    const struct side_aim *now = &output->aim.sides[side], *goal = &output->goal.sides[side];
    if (output->aim.dullness > 0 || output->goal.dullness > 0) {
        context->kernels->dull(
            &context->air, &output->air_state[side], samples,
            aim_slope(output, context, output->aim.dullness, output->goal.dullness), scratch,
            context->quantum);
        samples = scratch;
    }
    if (context->panner.kind == MIX_LAYOUT_BINAURAL)
        add_to_ears(output, context, side, samples, buses->direct);
    else
        add_to_channels(output, context, side, now->channels, samples, buses->direct);
    /* The stem's gain comes after the effects, so that it acts on their tails at once. */
    if (mix_context_has_reverb(context))
        add_to_send(output, context, now->reverb_send, goal->reverb_send, &output->send, samples,
                    buses->sends, SEND_REVERB + (int)output->stem);
    if (output->spread.decorrelate)
        add_to_send(output, context, now->decorrelator_send, goal->decorrelator_send,
                    &(struct slew){.from = 1, .to = 1}, samples, buses->sends,
                    SEND_DECORRELATOR + spread_fill(&output->spread, side));
}

static void step_side(struct side_aim *now, const struct side_aim *goal, int quanta_left)
{
    now->reverb_send = slew_towards(now->reverb_send, goal->reverb_send, quanta_left);
    now->decorrelator_send =
        slew_towards(now->decorrelator_send, goal->decorrelator_send, quanta_left);
    for (int ear = 0; ear < 2; ear++)
        now->lag_frames[ear] =
            slew_towards(now->lag_frames[ear], goal->lag_frames[ear], quanta_left);
    for (uint64_t channels = now->channels; channels;) {
        const int channel = channels_take(&channels);
        float *gain = &now->gains[channel];
        *gain = slew_towards(*gain, goal->gains[channel], quanta_left);
        /* A voice that never rests would otherwise feed every channel that it has ever passed. */
        if (!(goal->channels & channel_bit(channel)) && fabsf(*gain) < 1e-6f) {
            *gain = 0;
            now->channels &= ~channel_bit(channel);
        }
    }
}

void voice_output_end(struct voice_output *output)
{
    if (!output->aim_quanta_left)
        return;
    const int left = output->aim_quanta_left--;
    output->aim.dullness = slew_towards(output->aim.dullness, output->goal.dullness, left);
    for (int side = 0; side < output->spread.sides; side++)
        step_side(&output->aim.sides[side], &output->goal.sides[side], left);
}
