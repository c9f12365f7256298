#include "engine/colour/grade.h"

/* The share of the lightness and of the saturation that full gloom takes. */
#define GLOOM_DIMS 0.2f
#define GLOOM_GREYS 0.7f

bool grade_follow(struct grade *grade, const struct settings *settings, float key_turn_degrees,
                  float gloom)
{
    const struct grade was = *grade;
    grade->brightness =
        settings_number(settings, PARAM_PALETTE_BRIGHTNESS) * (1 - GLOOM_DIMS * gloom);
    grade->saturation =
        settings_number(settings, PARAM_PALETTE_SATURATION) * (1 - GLOOM_GREYS * gloom);
    grade->hue_shift_degrees =
        settings_number(settings, PARAM_PALETTE_HUE_SHIFT) + key_turn_degrees;
    grade->fog_brightness = settings_number(settings, PARAM_PALETTE_FOG_BRIGHTNESS);
    grade->hue_cosine = cosf(grade->hue_shift_degrees * RADIANS_PER_DEGREE);
    grade->hue_sine = sinf(grade->hue_shift_degrees * RADIANS_PER_DEGREE);
    return grade->brightness != was.brightness || grade->saturation != was.saturation ||
           grade->hue_shift_degrees != was.hue_shift_degrees ||
           grade->fog_brightness != was.fog_brightness;
}

/* Scaling all three axes is the same as more or less light on the colour. */
static struct oklab brighten(struct oklab colour, float times)
{
    return (struct oklab){colour.lightness * times, colour.a * times, colour.b * times};
}

struct oklab grade_colour(const struct grade *grade, struct oklab colour)
{
    const float a = colour.a * grade->hue_cosine - colour.b * grade->hue_sine;
    const float b = colour.a * grade->hue_sine + colour.b * grade->hue_cosine;
    const struct oklab tinted = {colour.lightness, a * grade->saturation, b * grade->saturation};
    return brighten(tinted, grade->brightness);
}

struct oklab grade_fog(const struct grade *grade, struct oklab colour)
{
    return brighten(grade_colour(grade, colour), grade->fog_brightness);
}
