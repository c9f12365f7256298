#include "instruments.h"

static float hz_of(float key)
{
    return 440 * exp2f((key - 69) / 12);
}

/* 1 while a note is held, with smooth edges. */
static float gate(float time, float attack_s, float held_s, float release_s)
{
    return smoothstep(time / attack_s) * smoothstep(1 - (time - held_s) / release_s);
}

void play_kick(struct tape *tape, struct note note, struct random *random)
{
    const struct pan pan = pan_at(note.balance, note.gain);
    const float hz = hz_of(note.key);
    struct filter beater = filter_of(BAND_PASS, 3200, 0.8f);
    float phase = 0;
    for (int i = 0; i < frames_of(3 * note.seconds); i++) {
        const float time = seconds_of(i);
        phase_step(&phase, hz * (1 + 1.8f * expf(-time / 0.022f) + 5 * expf(-time / 0.003f)));
        const float body = tanhf(1.8f * sine(phase) * expf(-time / note.seconds));
        const float click = filter_step(&beater, white(random)) * expf(-time / 0.004f);
        tape_add(tape, note.frame + i, pan,
                 (body + note.brightness * click) *
                     gate(time, 0.0003f, note.seconds, 2 * note.seconds));
    }
}

void play_snare(struct tape *tape, struct note note, struct random *random)
{
    const struct pan pan = pan_at(note.balance, note.gain);
    const float hz = hz_of(note.key), clap_s = 0.009f;
    struct filter wires = filter_of(BAND_PASS, 4800, 0.6f),
                  hands = filter_of(BAND_PASS, 1300, 1.4f);
    for (int i = 0; i < frames_of(7 * note.seconds); i++) {
        const float time = seconds_of(i), noise = white(random);
        const float skin = (sine(hz * time) + 0.5f * sine(1.74f * hz * time)) * expf(-time / 0.03f);
        /* Three pairs of hands, not quite together. */
        const float clap = time < 2 * clap_s ? expf(-fmodf(time, clap_s) / 0.004f)
                                             : expf((2 * clap_s - time) / note.seconds);
        tape_add(tape, note.frame + i, pan,
                 0.5f * skin + filter_step(&wires, noise) * expf(-time / note.seconds) +
                     3 * note.brightness * clap * filter_step(&hands, noise));
    }
}

void play_cymbal(struct tape *tape, struct note note, struct random *random)
{
    static const float modes_hz[] = {317, 421, 563, 683, 829, 1117};
    const struct pan pan = pan_at(note.balance, note.gain);
    const float decay = decay_over(note.seconds);
    struct filter edge = filter_of(HIGH_PASS, lerp(3500, 7500, note.brightness), 0.9f);
    struct filter top = filter_of(LOW_PASS, 13000, 0.7f);
    float phases[COUNT_OF(modes_hz)], level = 1;
    for (int mode = 0; mode < COUNT_OF(modes_hz); mode++)
        phases[mode] = random_unit(random);
    for (int i = 0; i < frames_of(7 * note.seconds); i++) {
        float metal = white(random);
        for (int mode = 0; mode < COUNT_OF(modes_hz); mode++)
            metal += saw(&phases[mode], modes_hz[mode]);
        level *= decay;
        tape_add(tape, note.frame + i, pan, level * filter_step(&top, filter_step(&edge, metal)));
    }
}

void play_riser(struct tape *tape, struct note note, struct random *random)
{
    const struct pan pan = pan_at(note.balance, note.gain);
    struct filter sweep = {.kind = BAND_PASS};
    for (int i = 0; i < frames_of(note.seconds); i++) {
        const float time = seconds_of(i), share = time / note.seconds;
        if (i % CONTROL_FRAMES == 0)
            filter_tune(&sweep, 300 * exp2f(4.6f * share), 2);
        tape_add(tape, note.frame + i, pan,
                 filter_step(&sweep, white(random)) * share * share *
                     smoothstep((note.seconds - time) / 0.05f));
    }
}

void play_bass(struct tape *tape, struct note note)
{
    const struct pan pan = pan_at(note.balance, note.gain);
    const float hz = hz_of(note.key), release_s = 0.04f;
    struct filter tone = {.kind = LOW_PASS};
    float phase = 0;
    for (int i = 0; i < frames_of(note.seconds + release_s); i++) {
        const float time = seconds_of(i);
        if (i % CONTROL_FRAMES == 0)
            filter_tune(&tone, 180 + 1500 * note.brightness * expf(-time / 0.08f), 1.3f);
        const float growl = filter_step(&tone, saw(&phase, hz));
        tape_add(tape, note.frame + i, pan,
                 (0.7f * growl - 0.6f * sine(phase)) * gate(time, 0.004f, note.seconds, release_s));
    }
}

/* Two saws a little out of tune with each other, on each side. */
void play_pad(struct tape *tape, struct note note, struct random *random)
{
    const float attack_s = 0.45f, release_s = 0.6f;
    for (int side = -1; side <= 1; side += 2) {
        const struct pan pan = pan_at(0.8f * (float)side, note.gain);
        const float flat_hz = hz_of(note.key - random_between(random, 0.03f, 0.1f));
        const float sharp_hz = hz_of(note.key + random_between(random, 0.03f, 0.1f));
        struct filter tone = filter_of(LOW_PASS, 650 * exp2f(3 * note.brightness), 0.7f);
        float flat_phase = random_unit(random), sharp_phase = random_unit(random);
        for (int i = 0; i < frames_of(note.seconds + release_s); i++) {
            const float saws = saw(&flat_phase, flat_hz) + saw(&sharp_phase, sharp_hz);
            tape_add(tape, note.frame + i, pan,
                     filter_step(&tone, saws) *
                         gate(seconds_of(i), attack_s, note.seconds, release_s));
        }
    }
}

/* One sine bends another's phase, less and less as the note dies. */
void play_keys(struct tape *tape, struct note note)
{
    const struct pan pan = pan_at(note.balance, note.gain);
    const float hz = hz_of(note.key), release_s = 0.15f;
    const float decay = decay_over(0.1f + 0.8f * note.seconds), dulling = decay_over(0.18f);
    float phase = 0, level = 1, bite = 0.55f * note.brightness;
    for (int i = 0; i < frames_of(note.seconds + release_s); i++) {
        phase_step(&phase, hz);
        level *= decay;
        bite *= dulling;
        tape_add(tape, note.frame + i, pan,
                 sine(phase + (0.06f + bite) * sine(phase)) * level *
                     gate(seconds_of(i), 0.002f, note.seconds, release_s));
    }
}
