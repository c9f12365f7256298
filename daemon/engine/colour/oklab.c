#include "engine/colour/oklab.h"

#include <stdbool.h>

/* The matrices that define OKLab, by way of the eye's three cone responses. */
static const float linear_to_cones[3][3] = {{0.4122214708f, 0.5363325363f, 0.0514459929f},
                                            {0.2119034982f, 0.6806995451f, 0.1073969566f},
                                            {0.0883024619f, 0.2817188376f, 0.6299787005f}};
static const float roots_to_lab[3][3] = {{0.2104542553f, 0.7936177850f, -0.0040720468f},
                                         {1.9779984951f, -2.4285922050f, 0.4505937099f},
                                         {0.0259040371f, 0.7827717662f, -0.8086757660f}};
static const float lab_to_roots[3][3] = {{1, 0.3963377774f, 0.2158037573f},
                                         {1, -0.1055613458f, -0.0638541728f},
                                         {1, -0.0894841775f, -1.2914855480f}};
static const float cones_to_linear[3][3] = {{4.0767416621f, -3.3077115913f, 0.2309699292f},
                                            {-1.2684380046f, 2.6097574011f, -0.3413193965f},
                                            {-0.0041960863f, -0.7034186147f, 1.7076147010f}};

enum { GAMUT_HALVINGS = 10 };

static inline void transform(const float matrix[3][3], const float in[3], float out[3])
{
    for (int row = 0; row < 3; row++)
        out[row] = matrix[row][0] * in[0] + matrix[row][1] * in[1] + matrix[row][2] * in[2];
}

/* The transfer curve of sRGB, both ways. */
static float decode(float value)
{
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

static float encode(float linear)
{
    if (linear <= 0.0031308f)
        return MAX(linear, 0.0f) * 12.92f;
    return linear >= 1 ? 1 : 1.055f * powf(linear, 1 / 2.4f) - 0.055f;
}

static inline void to_linear(struct oklab colour, float linear[3])
{
    float cones[3];
    transform(lab_to_roots, (float[3]){colour.lightness, colour.a, colour.b}, cones);
    for (int i = 0; i < 3; i++)
        cones[i] *= cones[i] * cones[i];
    transform(cones_to_linear, cones, linear);
}

struct oklab oklab_from_srgb(const float srgb[3])
{
    float cones[3], lab[3];
    transform(linear_to_cones, (float[3]){decode(srgb[0]), decode(srgb[1]), decode(srgb[2])},
              cones);
    transform(roots_to_lab, (float[3]){cbrtf(cones[0]), cbrtf(cones[1]), cbrtf(cones[2])}, lab);
    return (struct oklab){lab[0], lab[1], lab[2]};
}

void oklab_to_srgb(struct oklab colour, float srgb[3])
{
    float linear[3];
    to_linear(colour, linear);
    for (int i = 0; i < 3; i++)
        srgb[i] = encode(linear[i]);
}

static bool in_gamut(struct oklab colour)
{
    float linear[3];
    to_linear(colour, linear);
    return MIN(MIN(linear[0], linear[1]), linear[2]) >= 0 &&
           MAX(MAX(linear[0], linear[1]), linear[2]) <= 1;
}

struct oklab oklab_polar(float lightness, float chroma, float hue_degrees)
{
    const float angle = hue_degrees * RADIANS_PER_DEGREE;
    const struct oklab grey = {CLAMP(lightness, 0.0f, 1.0f)};
    const struct oklab wanted = {grey.lightness, chroma * cosf(angle), chroma * sinf(angle)};
    if (in_gamut(wanted))
        return wanted;
    float kept = 0, stride = 0.5f;
    for (int i = 0; i < GAMUT_HALVINGS; i++, stride /= 2)
        if (in_gamut(oklab_mix(grey, wanted, kept + stride)))
            kept += stride;
    return oklab_mix(grey, wanted, kept);
}

float oklab_hue_degrees(struct oklab colour)
{
    return atan2f(colour.b, colour.a) / RADIANS_PER_DEGREE;
}
