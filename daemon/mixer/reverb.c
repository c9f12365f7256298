#include "mixer/reverb.h"

#include "base/numbers.h"
#include "mixer/delay_line.h"
#include "mixer/present_memory.h"
#include "mixer/sends.h"

enum {
    LINES = HADAMARD_ROWS,
    DIFFUSERS = 4,
    /* Here the tail dies up to twice as fast as in the bass. The further loss grows with the square
     * of the frequency, as that of air does. */
    DAMPING_HZ = 8000,
    /* The taps of the damping filter lie about one frame of this rate apart. */
    DAMPING_RATE_HZ = 44100,
    TAPS_APART_MAX = RATE_MAX_HZ / DAMPING_RATE_HZ,
    /* Below this, two ears hear nearly the same of a diffuse sound. */
    EARS_ALIKE_HZ = 400,
    /* A speaker past the count of the rows gets a row again, so much later. */
    SECOND_USE_MS = 19,
    LONGEST_LINE_MS = 97,
};

_Static_assert(CHANNELS_MAX <= 2 * LINES, "no row is used more than twice");

/* Shuffled, so that no row of the matrix sets the long lines against the short ones. */
static const float line_ms[LINES] = {60.9f, 48.3f, 18.6f, 23.9f, 32.1f, 35.8f, 28.4f, 54.5f,
                                     75.6f, 39.2f, 84.7f, 95.0f, 26.2f, 44.9f, 67.4f, 20.8f};
static const float input_signs[LINES] = {1, 1, 1, -1, 1, 1, 1, -1, 1, 1, 1, -1, -1, -1, -1, 1};
/* These blur what goes in, so that a click does not come back as single echoes. */
static const float diffuser_ms[DIFFUSERS] = {2.3f, 3.7f, 6.1f, 9.7f};
static const float diffuser_feedback = 0.62f;

/* A tail has rung out below this, which is -140 dBFS. */
static const float silence = 1e-7f;

/* What gives a reverb time. */
struct decay {
    float fall_db;
    float line_gains[LINES];
    float dampings[LINES]; /* the share of each outer tap */
    /* Together these make the tail as strong as what was sent, whatever the time. They are apart so
     * that what the lines hold keeps its level when the time changes. */
    float input_gain, output_gain;
};

struct reverb {
    bool awake;
    int quiet_frames;
    struct decay decay;

    struct delay_line diffusers[DIFFUSERS], lines[LINES];
    int taps_apart;
    struct lowpass ear_bass;
    float mid_bass_state, side_bass_state;

    int output_count;
    struct reverb_output {
        int channel;
        float gain;
    } outputs[CHANNELS_MAX];
    struct delay_line second_uses[CHANNELS_MAX - LINES];

    size_t sample_count;
    float samples[];
};

/* A diffuse sound has equal power in each speaker. With SN3D weights, it has a third of W's power
 * in each of Y, Z and X. */
static int list_outputs(const struct layout *layout, struct reverb_output *outputs)
{
    int count = 0;
    for (int channel = 0; channel < layout->channels; channel++)
        if (layout->speakers[channel].role == SPEAKER_PLACED)
            outputs[count++].channel = channel;
    for (int i = 0; i < count; i++)
        if (layout->kind == MIX_LAYOUT_AMBIX)
            outputs[i].gain = i == AMBIX_W ? 1 : 1 / sqrtf(3);
        else
            outputs[i].gain = 1 / sqrtf((float)count);
    return count;
}

struct reverb *reverb_new(const struct layout *layout, int rate_hz)
{
    const int second_use_count = MAX(layout->channels - LINES, 0);
    const int second_use_frames = delay_line_frames(SECOND_USE_MS, rate_hz);
    const int taps_apart = MAX(rate_hz / DAMPING_RATE_HZ, 1);
    size_t sample_count = (size_t)second_use_count * second_use_frames;
    int line_frames[LINES];
    for (int i = 0; i < LINES; i++) {
        line_frames[i] = delay_line_frames(line_ms[i], rate_hz) + taps_apart;
        sample_count += line_frames[i];
    }
    for (int i = 0; i < DIFFUSERS; i++)
        sample_count += delay_line_frames(diffuser_ms[i], rate_hz);
    struct reverb *reverb = allocate_present(sizeof *reverb + sample_count * sizeof(float));
    if (!reverb)
        return NULL;
    reverb->sample_count = sample_count;
    float *memory = reverb->samples;
    for (int i = 0; i < LINES; i++)
        delay_line_init(&reverb->lines[i], line_frames[i], &memory);
    for (int i = 0; i < DIFFUSERS; i++)
        delay_line_init(&reverb->diffusers[i], delay_line_frames(diffuser_ms[i], rate_hz), &memory);
    for (int i = 0; i < second_use_count; i++)
        delay_line_init(&reverb->second_uses[i], second_use_frames, &memory);
    reverb->taps_apart = taps_apart;
    lowpass_init(&reverb->ear_bass, EARS_ALIKE_HZ, rate_hz);
    reverb->output_count = list_outputs(layout, reverb->outputs);
    return reverb;
}

static struct decay decay_of(const struct reverb *reverb, float fall_db, int rate_hz)
{
    /* The filter takes share * angle^2 of a low frequency, and with this share all of the top. */
    const float damping_max = 0.25f;
    const float angle = 2 * PI_F * DAMPING_HZ * (float)reverb->taps_apart / (float)rate_hz;
    struct decay decay = {.fall_db = fall_db};
    float power_kept = 0;
    for (int i = 0; i < LINES; i++) {
        const float gain = db_to_gain(-fall_db * line_ms[i] / 1000);
        decay.line_gains[i] = gain / sqrtf(LINES); /* the matrix is not scaled */
        decay.dampings[i] = MIN((1 - gain) / (angle * angle), damping_max);
        power_kept += gain * gain / LINES;
    }
    decay.input_gain = sqrtf(1 - power_kept);
    decay.output_gain = 1 / sqrtf(power_kept);
    return decay;
}

static void fall_asleep(struct reverb *reverb)
{
    memset(reverb->samples, 0, reverb->sample_count * sizeof *reverb->samples);
    reverb->mid_bass_state = reverb->side_bass_state = 0;
    reverb->awake = false;
}

/* Turns two unlike signals into what two ears hear of a diffuse sound. The bass that is taken from
 * their difference goes to their sum, so the tone stays. */
static void make_ears(struct reverb *reverb, const struct mix_context *context, const float *mid,
                      const float *side, float (*ears)[QUANTUM_MAX])
{
    float mid_bass[QUANTUM_MAX], side_bass[QUANTUM_MAX];
    const int count = context->quantum;
    context->kernels->dull(&reverb->ear_bass, &reverb->mid_bass_state, mid, (struct slope){1},
                           mid_bass, count);
    context->kernels->dull(&reverb->ear_bass, &reverb->side_bass_state, side, (struct slope){1},
                           side_bass, count);
    for (int i = 0; i < count; i++) {
        const float sum = mid[i] + mid_bass[i] * (float)(M_SQRT2 - 1);
        const float difference = side[i] - side_bass[i];
        ears[0][i] = (sum + difference) * (float)M_SQRT1_2;
        ears[1][i] = (sum - difference) * (float)M_SQRT1_2;
    }
}

static void add_outputs(struct reverb *reverb, const struct mix_context *context, float from,
                        float to, float (*rows)[QUANTUM_MAX], struct bus *outputs)
{
    _Alignas(64) float scratch[2][QUANTUM_MAX];
    const int count = context->quantum;
    if (context->panner.kind == MIX_LAYOUT_BINAURAL) {
        make_ears(reverb, context, rows[0], rows[1], scratch);
        rows = scratch;
    }
    for (int i = 0; i < reverb->output_count; i++) {
        const struct reverb_output *output = &reverb->outputs[i];
        float *samples = rows[i % LINES];
        if (i >= LINES) {
            samples = memcpy(scratch[0], samples, count * sizeof *samples);
            delay_line_run(&reverb->second_uses[i - LINES], samples, count);
        }
        context->kernels->add(samples, slope_between(from * output->gain, to * output->gain, count),
                              bus_open(outputs, output->channel), count);
    }
}

/* Reads the lines, lowers and damps them, and mixes them into the rows. */
static void read_lines(const struct reverb *reverb, const struct mix_context *context,
                       const float *gains_before, float (*rows)[QUANTUM_MAX])
{
    const int count = context->quantum, apart = reverb->taps_apart;
    for (int i = 0; i < LINES; i++) {
        float scratch[QUANTUM_MAX + 2 * TAPS_APART_MAX];
        const float *oldest = delay_line_read(&reverb->lines[i], scratch, count + 2 * apart);
        const struct slope gain =
            slope_between(gains_before[i], reverb->decay.line_gains[i], count);
        context->kernels->smooth(oldest, apart, reverb->decay.dampings[i], gain, rows[i], count);
    }
    context->kernels->hadamard(rows, count);
}

static void feed_back(struct reverb *reverb, const struct mix_context *context, float *input,
                      struct slope input_gain, float (*rows)[QUANTUM_MAX])
{
    const struct kernels *kernels = context->kernels;
    const int count = context->quantum;
    kernels->scale(input, input_gain, count);
    for (int i = 0; i < DIFFUSERS; i++)
        delay_line_allpass(&reverb->diffusers[i], kernels, diffuser_feedback, input, count);
    for (int i = 0; i < LINES; i++) {
        kernels->add(input, (struct slope){input_signs[i]}, rows[i], count);
        delay_line_write(&reverb->lines[i], rows[i], count);
    }
}

void reverb_mix(struct reverb *reverb, const struct mix_context *context, enum stem stem,
                struct bus *sends, struct bus *outputs)
{
    if (!mix_context_has_reverb(context)) {
        if (reverb->awake)
            fall_asleep(reverb);
        return;
    }
    const int send = SEND_REVERB + (int)stem, count = context->quantum;
    const bool fed = send_admit(sends, send, context);
    if (!fed && !reverb->awake)
        return;
    if (!fed)
        memset(sends->channels[send], 0, sizeof sends->channels[send]);
    if (!reverb->awake)
        reverb->decay = decay_of(reverb, context->reverb_fall_db.from, context->rate_hz);
    reverb->awake = true;
    const struct decay before = reverb->decay;
    if (context->reverb_fall_db.to != before.fall_db)
        reverb->decay = decay_of(reverb, context->reverb_fall_db.to, context->rate_hz);

    _Alignas(64) float rows[LINES][QUANTUM_MAX];
    const struct slew *level = &context->reverb_gain, *fader = &context->stems[stem];
    read_lines(reverb, context, before.line_gains, rows);
    add_outputs(reverb, context, level->from * fader->from * before.output_gain,
                level->to * fader->to * reverb->decay.output_gain, rows, outputs);

    const bool quiet = !fed && context->kernels->peak(rows[0], count) < silence;
    reverb->quiet_frames = quiet ? reverb->quiet_frames + count : 0;
    feed_back(reverb, context, sends->channels[send],
              slope_between(before.input_gain * context->reverb_opening.from,
                            reverb->decay.input_gain * context->reverb_opening.to, count),
              rows);
    if (reverb->quiet_frames > context->rate_hz * LONGEST_LINE_MS / 1000)
        fall_asleep(reverb);
}
