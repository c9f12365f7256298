#include "base/random.h"

#include "base/numbers.h"

struct random random_stream(uint32_t seed, const char *name)
{
    uint64_t key = random_hash(0, seed);
    for (; *name; name++)
        key = random_hash(key, (unsigned char)*name);
    return (struct random){.key = key};
}

float random_bell(struct random *random, float low, float high)
{
    const uint64_t bits = random_bits(random), mask = (1U << 21) - 1;
    const uint64_t sum_of_three = (bits & mask) + (bits >> 21 & mask) + (bits >> 42 & mask);
    return lerp(low, high, (float)sum_of_three / (float)(3 * mask));
}

static float knot(const struct random *random, int64_t index)
{
    return (float)(random_hash(random->key, (uint64_t)index) >> 40) * 0x1p-23f - 1;
}

float random_drift(const struct random *random, double position)
{
    const double whole = floor(position);
    return lerp(knot(random, (int64_t)whole), knot(random, (int64_t)whole + 1),
                smoothstep((float)(position - whole)));
}
