/* A ping's phase and envelope are polynomials of time, so that no frame waits for another. */
#include "mixer/generators/pings.h"

#include "base/cpu.h"
#include "base/numbers.h"
#include "mixer/fast_sine.h"

/* Frames are made in whole vectors. */
enum { VECTOR_FRAMES = 8 };

#define NOISE_RATE_HZ 48000.0f

void pings_add(struct pings *pings, const struct ping *ping)
{
    if (pings->count < PINGS_MAX)
        pings->sounding[pings->count++] = *ping;
}

/* In 0..1. At high rates each value is held, or much of its power would be too high to hear. */
ALWAYS_INLINE void make_noise(uint32_t seed, float frame_s, float *restrict noise)
{
    const int hold_shift = MAX((int)lrintf(-log2f(frame_s * NOISE_RATE_HZ)), 0);
    for (int frame = 0; frame < STEP_FRAMES; frame++) {
        uint32_t bits = seed + (uint32_t)(frame >> hold_shift) * 0x9e3779b1U;
        bits = (bits ^ bits >> 16) * 0x85ebca6bU;
        bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
        noise[frame] = (float)(int32_t)(bits >> 8) * 0x1p-24f;
    }
}

ALWAYS_INLINE void add_ping(struct ping ping, const float *restrict noise, float frame_s,
                            struct block *restrict block)
{
    const float start = ping.wait_s / frame_s, frames = ping.length_s / frame_s;
    const int first = (int)CLAMP(start, 0.0f, STEP_FRAMES) / VECTOR_FRAMES;
    const int last = (int)CLAMP(start + frames, 0.0f, STEP_FRAMES - 1) / VECTOR_FRAMES;
    const float turns = ping.hz * ping.length_s, bend = turns * ping.rise / 2;
    const float share_per_frame = 1 / frames, sharpness = ping.length_s / ping.attack_s;
    const float left = ping.gain * sqrtf((1 - ping.balance) / 2);
    const float right = ping.gain * sqrtf((1 + ping.balance) / 2);
    for (int frame = first * VECTOR_FRAMES; frame < (last + 1) * VECTOR_FRAMES; frame++) {
        const float share = unit_clamp(((float)frame - start) * share_per_frame);
        const float onset = MIN(share * sharpness, 1.0f), rest = (1 - share) * (1 - share);
        const float phase = share * (turns + bend * share) + ping.noise * noise[frame];
        const float sample = onset * (2 - onset) * (rest * rest) * cosine(phase);
        block->sides[0][frame] += left * sample;
        block->sides[1][frame] += right * sample;
    }
}

ALWAYS_INLINE void play(struct pings *pings, uint32_t seed, float frame_s, struct block *block)
{
    const float step_s = STEP_FRAMES * frame_s;
    float noise[STEP_FRAMES];
    int kept = 0;
    make_noise(seed, frame_s, noise);
    for (int i = 0; i < pings->count; i++) {
        struct ping ping = pings->sounding[i];
        if (ping.wait_s < step_s)
            add_ping(ping, noise, frame_s, block);
        ping.wait_s -= step_s;
        if (ping.wait_s + ping.length_s > 0)
            pings->sounding[kept++] = ping;
    }
    pings->count = kept;
}

#if CPU_X86
TARGET_AVX2
#endif
static void play_wide(struct pings *pings, uint32_t seed, float frame_s, struct block *block)
{
    play(pings, seed, frame_s, block);
}

void pings_play(struct pings *pings, struct random *random, float frame_s, struct block *block)
{
    if (pings->count == 0)
        return;
    const uint32_t seed = (uint32_t)random_bits(random);
    if (cpu_has_avx2())
        play_wide(pings, seed, frame_s, block);
    else
        play(pings, seed, frame_s, block);
}
