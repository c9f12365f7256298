/* Colours in OKLab, Björn Ottosson's perceptual space, in which a straight blend looks even. */
#pragma once

#include "base/numbers.h"

struct oklab {
    float lightness; /* 0..1 */
    float a, b;      /* green to red, and blue to yellow */
};

struct oklab oklab_from_srgb(const float srgb[3]);

/* Always within 0..1: what lies outside the gamut is clipped. */
void oklab_to_srgb(struct oklab colour, float srgb[3]);

/* The colour of that lightness and hue, with as much of the chroma as sRGB can show. */
struct oklab oklab_polar(float lightness, float chroma, float hue_degrees);

float oklab_hue_degrees(struct oklab colour);

static inline float oklab_chroma(struct oklab colour)
{
    return sqrtf(colour.a * colour.a + colour.b * colour.b);
}

static inline struct oklab oklab_mix(struct oklab from, struct oklab to, float share)
{
    return (struct oklab){lerp(from.lightness, to.lightness, share), lerp(from.a, to.a, share),
                          lerp(from.b, to.b, share)};
}
