#include "tape.h"

#include <sndfile.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/numbers.h"

enum { REVERB_LINES = 8, REVERB_LINE_MAX = 4096, WRITE_FRAMES = 4096 };

/* A feedback delay network, whose lines are mixed by a Householder reflection. */
struct reverb {
    float lines[REVERB_LINES][REVERB_LINE_MAX];
    float feedback[REVERB_LINES], damped[REVERB_LINES];
    unsigned head;
};

/* Primes, so that no two lines' echoes coincide. */
static const unsigned reverb_lengths[REVERB_LINES] = {1031, 1327, 1693, 2029,
                                                      2411, 2833, 3301, 3877};

struct tape tape_new(double seconds)
{
    struct tape tape = {.frames = frames_of(seconds)};
    tape.samples = calloc(tape.frames, sizeof *tape.samples);
    if (!tape.samples) {
        perror("make_sounds");
        exit(EXIT_FAILURE);
    }
    return tape;
}

void tape_clear(struct tape *tape)
{
    free(tape->samples);
    *tape = (struct tape){0};
}

struct pan pan_at(float balance, float gain)
{
    return (struct pan){gain * sqrtf((1 - balance) / 2), gain * sqrtf((1 + balance) / 2)};
}

static void reverb_step(struct reverb *reverb, const float in[2], float out[2])
{
    const float brightness = 0.6f;
    float sum = 0;
    out[0] = out[1] = 0;
    for (int i = 0; i < REVERB_LINES; i++) {
        const float delayed =
            reverb->lines[i][(reverb->head - reverb_lengths[i]) % REVERB_LINE_MAX];
        reverb->damped[i] = lerp(reverb->damped[i], delayed * reverb->feedback[i], brightness);
        sum += reverb->damped[i];
        out[i % 2] += i & 2 ? -delayed : delayed;
    }
    for (int i = 0; i < REVERB_LINES; i++)
        reverb->lines[i][reverb->head % REVERB_LINE_MAX] =
            reverb->damped[i] - sum * 2 / REVERB_LINES + in[i % 2] / 2;
    reverb->head++;
}

void tape_reverberate(struct tape *tape, float seconds, float gain)
{
    struct reverb reverb = {0};
    float wet[2];
    for (int i = 0; i < REVERB_LINES; i++)
        reverb.feedback[i] = db_to_gain(-60 * seconds_of((int)reverb_lengths[i]) / seconds);
    /* The tail of the tape's end rings into its start. */
    for (int frame = MAX(tape->frames - frames_of(seconds), 0); frame < tape->frames; frame++)
        reverb_step(&reverb, tape->samples[frame], wet);
    for (int frame = 0; frame < tape->frames; frame++) {
        reverb_step(&reverb, tape->samples[frame], wet);
        for (int side = 0; side < 2; side++)
            tape->samples[frame][side] += gain * wet[side];
    }
}

void tape_fade(struct tape *tape, float in_s, float out_s)
{
    for (int frame = 0; frame < tape->frames; frame++) {
        const float gain = smoothstep(seconds_of(frame) / in_s) *
                           smoothstep(seconds_of(tape->frames - 1 - frame) / out_s);
        tape->samples[frame][0] *= gain;
        tape->samples[frame][1] *= gain;
    }
}

void tape_set_level(struct tape *tape, float rms_db)
{
    const float knee = 0.6f, room = 0.3f;
    double energy = 0;
    for (int frame = 0; frame < tape->frames; frame++)
        for (int side = 0; side < 2; side++)
            energy += tape->samples[frame][side] * tape->samples[frame][side];
    const float gain = db_to_gain(rms_db) / (float)sqrt(energy / 2 / tape->frames);
    for (int frame = 0; frame < tape->frames; frame++)
        for (int side = 0; side < 2; side++) {
            const float sample = tape->samples[frame][side] * gain, over = fabsf(sample) - knee;
            tape->samples[frame][side] =
                over > 0 ? copysignf(knee + room * tanhf(over / room), sample) : sample;
        }
}

bool tape_write(const struct tape *tape, const char *path, struct error *error)
{
    SF_INFO info = {.samplerate = TAPE_RATE_HZ,
                    .channels = tape->mono ? 1 : 2,
                    .format = SF_FORMAT_FLAC | SF_FORMAT_PCM_16};
    SNDFILE *file = sf_open(path, SFM_WRITE, &info);
    if (!file)
        return error_set(error, "%s: %s", path, sf_strerror(NULL));
    bool written = true;
    for (int first = 0; first < tape->frames && written; first += WRITE_FRAMES) {
        const int frames = MIN(tape->frames - first, WRITE_FRAMES);
        float block[WRITE_FRAMES * 2];
        for (int frame = 0; frame < frames; frame++)
            for (int side = 0; side < info.channels; side++)
                block[frame * info.channels + side] = tape->samples[first + frame][side];
        written = sf_writef_float(file, block, frames) == frames;
    }
    if (!written)
        error_set(error, "%s: %s", path, sf_strerror(file));
    const int error_code = sf_close(file);
    return written &&
           (!error_code || error_set(error, "%s: %s", path, sf_error_number(error_code)));
}
