#include "mixer/generators/generator.h"

#include <assert.h>
#include <string.h>

#include "mixer/generators/kinds.h"

/* Strength and pitch cover most of the way to a new value in this time. */
#define GLIDE_S 0.15f
#define ARRIVED 1e-4f

/* A kind's gains are those at this strength, and the level is in proportion to the strength. */
#define PLAIN_STRENGTH 0.5f

struct generator {
    struct block block;
    int frames_left; /* of the block, not yet handed out */
    enum POOL_GENERATOR kind;
    struct synth synth;
    union {
        struct wind wind;
        struct rain rain;
        struct surf surf;
        struct crickets crickets;
        struct stream stream;
        struct fire fire;
        struct thunder thunder;
    };
};

_Static_assert(sizeof(struct generator) <= GENERATOR_BYTES_MAX, "a generator outgrew its room");

void generator_start(struct generator *generator, enum POOL_GENERATOR kind, uint64_t seed,
                     float strength, int rate_hz)
{
    assert(rate_hz > 0);
    memset(generator, 0, sizeof *generator);
    generator->kind = kind;
    generator->synth.random.key = random_hash(seed, kind);
    generator->synth.playback.frame_s = 1 / (float)rate_hz;
    generator->synth.step_s = STEP_FRAMES / (float)rate_hz;
    generator->synth.strength = CLAMP(strength, 0.0f, 1.0f);
}

static void step_kind(struct generator *generator)
{
    struct synth *synth = &generator->synth;
    switch (generator->kind) {
    case POOL_GENERATOR_WIND:
        wind_step(&generator->wind, synth);
        break;
    case POOL_GENERATOR_RAIN:
        rain_step(&generator->rain, synth);
        break;
    case POOL_GENERATOR_SURF:
        surf_step(&generator->surf, synth);
        break;
    case POOL_GENERATOR_CRICKETS:
        crickets_step(&generator->crickets, synth);
        break;
    case POOL_GENERATOR_STREAM:
        stream_step(&generator->stream, synth);
        break;
    case POOL_GENERATOR_FIRE:
        fire_step(&generator->fire, synth);
        break;
    case POOL_GENERATOR_THUNDER:
        thunder_step(&generator->thunder, synth);
        break;
    default:
        break;
    }
}

static float glide(float from, float to, float step_s)
{
    return fabsf(to - from) < ARRIVED ? to : lerp(from, to, MIN(step_s / GLIDE_S, 1.0f));
}

/* At strength 0 it stands still, and what was sounding rings out. */
static void make_block(struct generator *generator, float strength, float pitch)
{
    struct synth *synth = &generator->synth;
    const bool first = synth->playback.pitch == 0;
    synth->strength = glide(synth->strength, strength, synth->step_s);
    synth->playback.pitch = first ? pitch : glide(synth->playback.pitch, pitch, synth->step_s);
    synth->playback.gain = synth->strength / PLAIN_STRENGTH;
    if (synth->strength > 0)
        step_kind(generator);
    bands_play(&synth->bands, &synth->random, synth->playback, &generator->block);
    pings_play(&synth->pings, &synth->random, synth->playback.frame_s, &generator->block);
}

void generator_run(struct generator *generator, float strength, float pitch, float *left,
                   float *right, int frames)
{
    for (int done = 0; done < frames;) {
        if (generator->frames_left == 0) {
            make_block(generator, CLAMP(strength, 0.0f, 1.0f), pitch);
            generator->frames_left = STEP_FRAMES;
        }
        const int first = STEP_FRAMES - generator->frames_left;
        const int count = MIN(frames - done, generator->frames_left);
        memcpy(left + done, generator->block.sides[0] + first, (size_t)count * sizeof *left);
        memcpy(right + done, generator->block.sides[1] + first, (size_t)count * sizeof *right);
        generator->frames_left -= count;
        done += count;
    }
}
