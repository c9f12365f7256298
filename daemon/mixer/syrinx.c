/* A syllable is made a block at a time. Ramps and modulators are pure functions of time, worked out
 * at knots a few frames apart; pitch and gain run straight between knots, which gives each frame's
 * phase in closed form. So no loop over frames carries a dependency, and all of them vectorise. */
#include "mixer/syrinx.h"

#include <string.h>

#include "base/cpu.h"
#include "base/numbers.h"
#include "mixer/fast_sine.h"

enum {
    BLOCK = SYRINX_BLOCK_FRAMES,
    KNOT_FRAMES = 8,
    KNOTS = BLOCK / KNOT_FRAMES,
    HARMONICS_MAX = 10,
};

/* A partial fades out between these, in turns a frame. The rest is room for its sidebands. */
#define FADE_FROM 0.36f
#define FADE_TO 0.44f
#define FAINTEST_HARMONIC 0.002f

/* The noise of a voice at full roughness. */
#define NOISE_HZ 700.0f
#define NOISE_OCTAVES 0.12f
#define NOISE_DIP 0.9f
/* These keep the other noises apart from it. */
#define RASP_SEED 0x55550000U
#define WAVER_SEED 0x33330000U

/* Entry 0 is the last knot of the block before. */
struct knots {
    float step[KNOTS + 1]; /* turns a frame */
    float gain[KNOTS + 1];
};

struct frames {
    float phase[BLOCK], step[BLOCK];
    float top_step;
};

ALWAYS_INLINE float ease(float share)
{
    share = unit_clamp(share);
    return share * share * (3 - 2 * share);
}

/* 2^octaves within 0.05 cents, for up to 4 octaves either way: a Taylor series, squared thrice. */
ALWAYS_INLINE float octaves_to_ratio(float octaves)
{
    const float x = octaves * (float)(M_LN2 / 8);
    float ratio = 1 + x * (1 + x * (1 / 2.0f + x * (1 / 6.0f + x * (1 / 24.0f + x / 120))));
    ratio *= ratio;
    ratio *= ratio;
    return ratio * ratio;
}

ALWAYS_INLINE float noise_corner(uint32_t index)
{
    index *= 0x9e3779b1U;
    index = (index ^ index >> 15) * 0x85ebca6bU;
    return (float)(int32_t)(index >> 8) * 0x1p-24f;
}

/* Smooth noise in 0..1. */
ALWAYS_INLINE float noise(uint32_t seed, float position)
{
    const uint32_t index = seed + (uint32_t)(int32_t)position;
    return lerp(noise_corner(index), noise_corner(index + 1), ease(fraction(position)));
}

ALWAYS_INLINE float ramp_octaves(const struct ramp *ramp, float from, float share)
{
    const float along = unit_clamp((share - from) * (1 / MAX(ramp->until - from, 1e-3f)));
    return ramp->octaves * (along + ramp->bend * along * (1 - along));
}

ALWAYS_INLINE float audible_share(float step)
{
    return unit_clamp((FADE_TO - step) * (1 / (FADE_TO - FADE_FROM)));
}

/* Fills in `count` knots, of which the first lies at `frame`. */
ALWAYS_INLINE void find_knots(const struct syrinx *syrinx, int frame, int count,
                              float *restrict steps, float *restrict gains)
{
    _Static_assert(SYLLABLE_RAMPS == 3, "the ramps are written out below");
    const struct syllable s = syrinx->syllable;
    const float frame_s = syrinx->frame_s, scale = syrinx->scale;
    const float pull_s = s.sway.pull / (2 * PI_F * MAX(s.sway.rate_hz, 0.01f));
    for (int k = 0; k < count; k++) {
        const float at = (float)(frame + k * KNOT_FRAMES), seconds = at * frame_s;
        const float share = unit_clamp(at * (1 / (float)s.frames));

        const float sway = sine(s.sway.rate_hz * seconds);
        const float turns =
            s.flutter.rate_hz * (seconds * (1 + s.flutter.quickening * share / 2) + pull_s * sway);
        const float flutter = sine(turns + s.flutter.skew / (2 * PI_F) * sine(turns));
        const float rough = s.roughness * (noise(s.noise_seed, NOISE_HZ * seconds) - 0.5f);
        const float waver = 2 * noise(s.noise_seed + WAVER_SEED, s.waver.rate_hz * seconds) - 1;

        const float octaves = ramp_octaves(&s.ramps[0], 0, share) +
                              ramp_octaves(&s.ramps[1], s.ramps[0].until, share) +
                              ramp_octaves(&s.ramps[2], s.ramps[1].until, share) +
                              flutter * lerp(s.flutter.octaves[0], s.flutter.octaves[1], share) +
                              sway * s.sway.octaves + waver * s.waver.octaves +
                              rough * 2 * NOISE_OCTAVES;
        steps[k] = s.pitch_hz * frame_s * octaves_to_ratio(octaves);

        const float envelope = ease(share * (1 / s.attack)) * ease((1 - share) * (1 / s.release));
        const float dip = s.roughness * NOISE_DIP * noise(~s.noise_seed, NOISE_HZ * seconds);
        const float grit = noise(s.noise_seed + RASP_SEED, s.rasp.rate_hz * seconds);
        const float tremolo = s.flutter.tremolo * (1 - flutter) / 2;
        const float rasp = 2 * s.rasp.depth * grit * grit;
        gains[k] = scale * envelope * (1 - tremolo) * (1 - dip) * (1 - rasp);
    }
}

/* Each frame's phase and step for a source at `ratio` to the pitch. Moves `*phase` on a block. */
ALWAYS_INLINE void spread_knots(const struct knots *knots, float ratio, float *phase,
                                struct frames *restrict frames)
{
    float whole = *phase, top_step = ratio * knots->step[0];
    for (int k = 0; k < KNOTS; k++) {
        const float step = ratio * knots->step[k], next = ratio * knots->step[k + 1];
        const float slope = (next - step) * (1.0f / KNOT_FRAMES), start = fraction(whole);
        for (int i = 0; i < KNOT_FRAMES; i++) {
            frames->step[k * KNOT_FRAMES + i] = step + slope * (float)i;
            frames->phase[k * KNOT_FRAMES + i] = start + (float)i * (step + slope * (i / 2.0f));
        }
        whole += (step + next) * (KNOT_FRAMES / 2.0f);
        top_step = MAX(top_step, next);
    }
    frames->top_step = top_step;
    *phase = fraction(whole);
}

/* Adds a partial, at `ratio` to the frames' step. Most need no fading, and are spared its cost. */
ALWAYS_INLINE void add_partial(const struct frames *frames, float ratio, const float *wave,
                               float level, float *restrict out)
{
    if (frames->top_step * ratio < FADE_FROM) {
        for (int i = 0; i < BLOCK; i++)
            out[i] += level * wave[i];
    } else {
        for (int i = 0; i < BLOCK; i++)
            out[i] += level * wave[i] * audible_share(frames->step[i] * ratio);
    }
}

ALWAYS_INLINE void sing_sine(const struct frames *frames, float level, float *restrict wave,
                             float *restrict out)
{
    for (int i = 0; i < BLOCK; i++)
        wave[i] = cosine(frames->phase[i]);
    add_partial(frames, 1, wave, level, out);
}

/* Each harmonic comes from the two below it: cos(n+1)x = 2 cos x cos nx - cos(n-1)x. */
ALWAYS_INLINE void sing_harmonics(const struct syrinx *syrinx, const struct frames *frames,
                                  float *restrict out)
{
    float waves[HARMONICS_MAX + 1][BLOCK], level = 1;
    for (int i = 0; i < BLOCK; i++) {
        waves[0][i] = 1;
        out[i] = 0;
    }
    sing_sine(frames, level, waves[1], out);
    for (int n = 2; n <= syrinx->harmonics; n++) {
        for (int i = 0; i < BLOCK; i++)
            waves[n][i] = 2 * waves[1][i] * waves[n - 1][i] - waves[n - 2][i];
        level *= syrinx->syllable.brightness;
        const float twang = n == 2 ? syrinx->syllable.twang : 0;
        add_partial(frames, (float)n, waves[n], level + twang, out);
    }
}

/* A cubic B-spline dulls the treble a little, but its images are the faintest of any cubic. */
ALWAYS_INLINE void sing_loop(const struct grain_loop *loop, const struct frames *frames,
                             float *restrict out)
{
    const float length = (float)loop->frames;
    for (int i = 0; i < BLOCK; i++) {
        const float position = fraction(frames->phase[i]) * length;
        const int at = (int)position;
        const float t = position - (float)at, u = 1 - t;
        out[i] = (loop->samples[at] * u * u * u + loop->samples[at + 3] * t * t * t +
                  loop->samples[at + 1] * (4 + t * t * (3 * t - 6)) +
                  loop->samples[at + 2] * (4 + u * u * (3 * u - 6))) *
                 (1 / 6.0f);
    }
}

ALWAYS_INLINE void make_block(struct syrinx *syrinx)
{
    const struct syllable *syllable = &syrinx->syllable;
    struct knots knots = {.step[0] = syrinx->last_step, .gain[0] = syrinx->last_gain};
    struct frames frames;
    float sum[BLOCK], wave[BLOCK];

    find_knots(syrinx, syrinx->sung_frames + KNOT_FRAMES, KNOTS, knots.step + 1, knots.gain + 1);
    syrinx->last_step = knots.step[KNOTS];
    syrinx->last_gain = knots.gain[KNOTS];

    if (syrinx->loop.frames) {
        spread_knots(&knots, 1.0f / (float)syllable->grain.cycles, &syrinx->phase, &frames);
        sing_loop(&syrinx->loop, &frames, sum);
    } else {
        spread_knots(&knots, 1, &syrinx->phase, &frames);
        sing_harmonics(syrinx, &frames, sum);
    }
    if (syllable->second_gain > 0) {
        spread_knots(&knots, syllable->second_ratio, &syrinx->second_phase, &frames);
        sing_sine(&frames, syllable->second_gain, wave, sum);
    }
    for (int k = 0; k < KNOTS; k++) {
        const float slope = (knots.gain[k + 1] - knots.gain[k]) * (1.0f / KNOT_FRAMES);
        for (int i = 0; i < KNOT_FRAMES; i++)
            syrinx->block[k * KNOT_FRAMES + i] =
                sum[k * KNOT_FRAMES + i] * (knots.gain[k] + slope * (float)i);
    }
}

#if CPU_X86
TARGET_AVX2
#endif
static void make_block_wide(struct syrinx *syrinx)
{
    make_block(syrinx);
}

static void make_block_portable(struct syrinx *syrinx)
{
    make_block(syrinx);
}

/* No moment of the syllable is higher than this. */
static float top_pitch_hz(const struct syllable *syllable)
{
    float octaves = 0, top = 0;
    for (int i = 0; i < SYLLABLE_RAMPS; i++) {
        octaves += syllable->ramps[i].octaves;
        top = MAX(top, octaves);
    }
    top += MAX(fabsf(syllable->flutter.octaves[0]), fabsf(syllable->flutter.octaves[1])) +
           fabsf(syllable->sway.octaves) + syllable->waver.octaves +
           syllable->roughness * NOISE_OCTAVES;
    return syllable->pitch_hz * exp2f(top);
}

static void start_grain(struct syrinx *syrinx)
{
    struct syllable *syllable = &syrinx->syllable;
    float top_speed = top_pitch_hz(syllable) * syrinx->frame_s * (float)syllable->grain.frames /
                      (float)syllable->grain.cycles;
    const float lowering = exp2f(ceilf(log2f(MAX(top_speed / GRAIN_SPEED_MAX, 1.0f))));
    syllable->pitch_hz /= lowering;
    grain_loop_init(&syrinx->loop, &syllable->grain, top_speed / lowering);
}

/* Returns the sum of their levels. */
static float start_harmonics(struct syrinx *syrinx)
{
    float sum = 0, level = 1;
    for (syrinx->harmonics = 0; syrinx->harmonics < HARMONICS_MAX && level >= FAINTEST_HARMONIC;
         syrinx->harmonics++) {
        sum += level;
        level *= syrinx->syllable.brightness;
    }
    return sum + syrinx->syllable.twang;
}

void syrinx_start(struct syrinx *syrinx, const struct syllable *syllable, int rate_hz)
{
    syrinx->syllable = *syllable;
    syrinx->sung_frames = syrinx->loop.frames = 0;
    syrinx->phase = syrinx->second_phase = 0;
    syrinx->wide = cpu_has_avx2();
    syrinx->frame_s = 1 / (float)rate_hz;
    if (syllable->frames <= 0)
        return;

    float peak = 1;
    if (syllable->grain.samples)
        start_grain(syrinx);
    else
        peak = start_harmonics(syrinx);
    syrinx->scale = syllable->gain / (peak + syllable->second_gain);
    find_knots(syrinx, 0, 1, &syrinx->last_step, &syrinx->last_gain);
}

int syrinx_sing(struct syrinx *syrinx, float *out, int frames)
{
    frames = MIN(frames, syrinx->syllable.frames - syrinx->sung_frames);
    int done = 0;
    while (done < frames) {
        const int offset = syrinx->sung_frames % BLOCK, count = MIN(frames - done, BLOCK - offset);
        if (offset == 0 && syrinx->wide)
            make_block_wide(syrinx);
        else if (offset == 0)
            make_block_portable(syrinx);
        memcpy(out + done, syrinx->block + offset, (size_t)count * sizeof(float));
        syrinx->sung_frames += count;
        done += count;
    }
    return done;
}
