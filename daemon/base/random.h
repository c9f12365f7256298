/* Random streams. Draw n is a hash of (seed, name, n), so a stream is saved as its count and never
 * disturbs another. These formulas are what a seed means: they must not change. */
#pragma once

#include <stdint.h>

struct random {
    uint64_t key;
    uint64_t count; /* draws so far */
};

/* A bijective scramble with full avalanche: the finaliser constants of SplitMix64. */
static inline uint64_t random_scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static inline uint64_t random_hash(uint64_t key, uint64_t index)
{
    return random_scramble(key + (index + 1) * 0x9e3779b97f4a7c15U);
}

struct random random_stream(uint32_t seed, const char *name);

/* An independent stream for the index-th of something: a species, a chunk, a song. */
static inline struct random random_branch(const struct random *parent, uint64_t index)
{
    return (struct random){.key = random_hash(~parent->key, index)};
}

/* Each of the following takes exactly one draw. C leaves the order of evaluation of arguments and
 * initialisers open, so never draw twice in one expression. */
static inline uint64_t random_bits(struct random *random)
{
    return random_hash(random->key, random->count++);
}

/* In [0, 1). */
static inline float random_unit(struct random *random)
{
    return (float)(random_bits(random) >> 40) * 0x1p-24f;
}

static inline float random_between(struct random *random, float low, float high)
{
    return low + (high - low) * random_unit(random);
}

/* In [0, count), for a positive count. */
static inline int random_below(struct random *random, int count)
{
    return (int)((random_bits(random) >> 32) * (uint64_t)count >> 32);
}

/* A bell curve that stays within its bounds; its deviation is a sixth of their distance. */
float random_bell(struct random *random, float low, float high);

/* Smooth noise in -1..1 that turns about once for each unit of `position`. Takes no draw. */
float random_drift(const struct random *random, double position);
