#include "mixer/test_noise.h"

#include "base/numbers.h"

enum { LOWEST_HZ = 60, RUMBLE_HZ = 100, FADE_MS = 20 };

/* Each gives about -26 dBFS. */
static const float pink_gain = 0.045f, rumble_gain = 3.0f;

static float lowpass_share(float corner_hz, int rate_hz)
{
    return 1 - expf(-2 * PI_F * corner_hz / (float)rate_hz);
}

void test_noise_start(struct test_noise *noise, const struct mix_context *context,
                      const struct cue *cue, enum speaker_role role)
{
    const int64_t frame = MAX(cue->frame, context->frame);
    *noise = (struct test_noise){.channel = cue->test.channel,
                                 .rumble = role == SPEAKER_LFE,
                                 .start_frame = frame,
                                 .end_frame = cue->frame + cue->test.frames,
                                 .rumble_share = lowpass_share(RUMBLE_HZ, context->rate_hz)};
    /* Low-passed noises of equal power, an octave apart, add up to pink. */
    for (int octave = 0; octave < PINK_OCTAVES; octave++) {
        const float share = lowpass_share((float)(LOWEST_HZ << octave), context->rate_hz);
        noise->shares[octave] = share;
        noise->gains[octave] = pink_gain * sqrtf((2 - share) / share / 2);
    }
}

static float next_sample(struct test_noise *noise)
{
    float sample = 0;
    for (int octave = 0; octave < PINK_OCTAVES; octave++) {
        const float white = random_between(&noise->random, -1, 1);
        noise->states[octave] = lerp(noise->states[octave], white, noise->shares[octave]);
        sample += noise->states[octave] * noise->gains[octave];
    }
    if (!noise->rumble)
        return sample;
    for (int pole = 0; pole < 2; pole++)
        sample = noise->rumble_states[pole] =
            lerp(noise->rumble_states[pole], sample, noise->rumble_share);
    return sample * rumble_gain;
}

void test_noise_mix(struct test_noise *noise, const struct mix_context *context, struct bus *bus)
{
    if (noise->end_frame <= MAX(context->frame, noise->start_frame))
        return;
    const float fade_frames = (float)context->rate_hz * FADE_MS / 1000;
    float samples[QUANTUM_MAX];
    for (int i = 0; i < context->quantum; i++) {
        const int64_t frame = context->frame + i;
        const int64_t from_edge = MIN(frame - noise->start_frame, noise->end_frame - frame);
        samples[i] = next_sample(noise) * smoothstep((float)from_edge / fade_frames);
    }
    const struct slew *gain = &context->stems[STEM_TEST];
    context->kernels->add(samples, slope_between(gain->from, gain->to, context->quantum),
                          bus_open(bus, noise->channel), context->quantum);
}
