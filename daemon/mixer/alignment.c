#include "mixer/alignment.h"

#include "base/numbers.h"
#include "mixer/crossover.h"
#include "mixer/delay_line.h"
#include "mixer/present_memory.h"
#include "schema/speaker_setup.h"

/* By then the crossover has fallen by over 140 dB, and that has passed the longest delay. */
enum { RING_MS = 250 + SPEAKER_DELAY_MS_MAX };

struct output {
    int frames_to_ring;
    struct slew trim; /* before the delay, so that it can fade into an empty one */
    struct delay_line delay;
    struct slew fade; /* after it */
};

struct alignment {
    bool in_use, has_sounded;
    int channel_count, delay_frames_max;
    struct crossover crossover;
    struct output channels[CHANNELS_MAX];
    float samples[];
};

struct alignment *alignment_new(const struct layout *layout, int rate_hz)
{
    const int frames = rate_hz * SPEAKER_DELAY_MS_MAX / 1000 + 1;
    struct alignment *alignment =
        allocate_present(sizeof *alignment + (size_t)layout->channels * frames * sizeof(float));
    if (!alignment)
        return NULL;
    alignment->channel_count = layout->channels;
    alignment->delay_frames_max = frames;
    crossover_init(&alignment->crossover, layout);
    float *memory = alignment->samples;
    for (struct output *output = alignment->channels;
         output < alignment->channels + layout->channels; output++) {
        delay_line_init(&output->delay, frames, &memory);
        delay_line_restart(&output->delay, 0);
        output->trim = output->fade = slew_at(1);
    }
    return alignment;
}

static void output_begin(struct output *output, const struct mix_context *context, float gain,
                         int delay_frames, bool at_once)
{
    if (output->delay.frames != delay_frames && (at_once || output->fade.to == 0)) {
        delay_line_restart(&output->delay, delay_frames);
        output->trim = slew_at(0);
        output->fade = slew_at(1);
    }
    if (at_once)
        output->trim = slew_at(gain);
    slew_aim(&output->trim, gain, context->slew_quanta);
    slew_aim(&output->fade, output->delay.frames == delay_frames ? 1 : 0, context->slew_quanta);
    slew_step(&output->trim);
    slew_step(&output->fade);
    output->frames_to_ring = MAX(output->frames_to_ring - context->quantum, 0);
}

void alignment_begin(struct alignment *alignment, const struct mix_context *context,
                     const struct speaker_goals *goals)
{
    alignment->in_use = goals->given;
    if (!alignment->in_use)
        return;
    const bool at_once = !alignment->has_sounded;
    crossover_begin(&alignment->crossover, context, goals->crossover_hz, at_once);
    for (int channel = 0; channel < alignment->channel_count; channel++) {
        const struct speaker_cue *goal = &goals->channels[channel];
        output_begin(&alignment->channels[channel], context, goal->gain,
                     CLAMP(goal->delay_frames, 0, alignment->delay_frames_max), at_once);
    }
}

static void apply_gain(const struct slew *gain, const struct mix_context *context, float *samples,
                       int offset, int count)
{
    if (gain->from == 1 && gain->to == 1)
        return;
    const struct slope slope = slope_between(gain->from, gain->to, context->quantum);
    for (int i = offset; i < offset + count; i++)
        samples[i] *= slope_value(slope, i);
}

void alignment_run(struct alignment *alignment, const struct mix_context *context, struct bus *bus,
                   int offset, int count)
{
    if (bus->used)
        alignment->has_sounded = true;
    if (!alignment->in_use)
        return;
    uint64_t fed = bus->used;
    for (int channel = 0; channel < alignment->channel_count; channel++)
        if (alignment->channels[channel].frames_to_ring)
            bus_open(bus, channel);
    fed |= crossover_run(&alignment->crossover, context, bus, offset, count);
    for (uint64_t channels = bus->used; channels;) {
        const int channel = channels_take(&channels);
        struct output *output = &alignment->channels[channel];
        if (fed & channel_bit(channel))
            output->frames_to_ring = context->rate_hz * RING_MS / 1000;
        apply_gain(&output->trim, context, bus->channels[channel], offset, count);
        if (output->delay.frames)
            delay_line_run(&output->delay, bus->channels[channel] + offset, count);
        apply_gain(&output->fade, context, bus->channels[channel], offset, count);
    }
}
