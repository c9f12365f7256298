/* The named layouts, and the reading of custom ones. */
#include "schema/layout.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/numbers.h"
#include "schema/text_forms.h"

/* Speakers nearer to each other than this cannot be panned between. */
enum { SEPARATION_MIN_DEGREES = 3 };

// clang-format off
#define PAIR(name, azimuth, elevation) \
    {name " left", -(azimuth), elevation}, {name " right", azimuth, elevation}
#define FRONT_AND_LFE PAIR("front", 30, 0), {"centre"}, {"lfe", .role = SPEAKER_LFE}
#define SEVEN_ONE FRONT_AND_LFE, PAIR("back", 150, 0), PAIR("side", 90, 0)

static const struct speaker named_layouts[MIX_LAYOUT_CUSTOM][12] = {
    [MIX_LAYOUT_STEREO] = {{"left", -30}, {"right", 30}},
    [MIX_LAYOUT_BINAURAL] = {{"left", -90}, {"right", 90}},
    [MIX_LAYOUT_QUAD] = {PAIR("front", 45, 0), PAIR("back", 135, 0)},
    [MIX_LAYOUT_5_1] = {FRONT_AND_LFE, PAIR("surround", 110, 0)},
    [MIX_LAYOUT_7_1] = {SEVEN_ONE},
    [MIX_LAYOUT_7_1_4] = {SEVEN_ONE, PAIR("top front", 45, 45), PAIR("top back", 135, 45)},
    [MIX_LAYOUT_RING8] = {{"front"}, {"front right", 45}, {"right", 90}, {"back right", 135},
                      {"back", 180}, {"back left", -135}, {"left", -90}, {"front left", -45}},
    [MIX_LAYOUT_AMBIX] = {{"W"}, {"Y"}, {"Z"}, {"X"}},
};
// clang-format on

void direction_from_angles(float azimuth_degrees, float elevation_degrees, float direction[3])
{
    const double azimuth = azimuth_degrees * M_PI / 180, elevation = elevation_degrees * M_PI / 180;
    direction[AXIS_RIGHT] = (float)(sin(azimuth) * cos(elevation));
    direction[AXIS_UP] = (float)sin(elevation);
    direction[AXIS_AHEAD] = (float)(cos(azimuth) * cos(elevation));
}

static bool angle_parse(char *text, double limit, float *degrees)
{
    char *sign = strstr(text, "°");
    if (sign && !strcmp(sign, "°"))
        *sign = '\0';
    double number;
    if (!number_parse(text, &number) || fabs(number) > limit)
        return false;
    *degrees = (float)number;
    return true;
}

static bool speaker_parse(struct speaker *speaker, const char *item, size_t length)
{
    char text[NAME_SIZE];
    if (length >= sizeof text)
        return false;
    snprintf(text, sizeof text, "%.*s", (int)length, item);
    *speaker = (struct speaker){0};
    memcpy(speaker->name, text, length);
    if (!strcasecmp(text, "lfe") || !strcasecmp(text, "off")) {
        speaker->role = strcasecmp(text, "lfe") == 0 ? SPEAKER_LFE : SPEAKER_OFF;
        return true;
    }
    char *slash = strchr(text, '/');
    if (slash)
        *slash = '\0';
    return angle_parse(text, 360, &speaker->azimuth_degrees) &&
           (!slash || angle_parse(slash + 1, 90, &speaker->elevation_degrees));
}

static bool speakers_coincide(const struct speaker *a, const struct speaker *b)
{
    float first[3], second[3];
    direction_from_angles(a->azimuth_degrees, a->elevation_degrees, first);
    direction_from_angles(b->azimuth_degrees, b->elevation_degrees, second);
    return a->role == SPEAKER_PLACED && b->role == SPEAKER_PLACED &&
           direction_dot(first, second) > cosf(SEPARATION_MIN_DEGREES * RADIANS_PER_DEGREE) + 1e-6f;
}

static bool speakers_parse(struct layout *layout, const char *text, struct error *error)
{
    const char *item;
    bool any_placed = false;
    for (size_t length; (length = list_next(&text, " \t,", &item)); layout->channels++) {
        if (layout->channels == CHANNELS_MAX)
            return error_set(error, "there are more than %d speakers; list at most that many",
                             CHANNELS_MAX);
        struct speaker *speaker = &layout->speakers[layout->channels];
        if (!speaker_parse(speaker, item, length))
            return error_set(error,
                             "\"%.*s\" is not a speaker; use an azimuth from -360 to 360, as in "
                             "-30, with an elevation from -90 to 90, as in -30/45, or lfe, or off",
                             (int)MIN(length, 80), item);
        for (int other = 0; other < layout->channels; other++)
            if (speakers_coincide(speaker, &layout->speakers[other]))
                return error_set(error,
                                 "speakers %d (%s) and %d (%s) are under %d degrees apart; list "
                                 "one, and connect its port to both",
                                 other + 1, layout->speakers[other].name, layout->channels + 1,
                                 speaker->name, SEPARATION_MIN_DEGREES);
        any_placed |= speaker->role == SPEAKER_PLACED;
    }
    return any_placed || !layout->channels ||
           error_set(error, "no speaker has an angle; give at least one, as in -30 30 lfe");
}

bool check_speakers(const char *text, struct error *error)
{
    struct layout layout = {0};
    return speakers_parse(&layout, text, error);
}

bool layout_init(struct layout *layout, const struct settings *settings, int *slot,
                 struct error *error)
{
    *layout = (struct layout){.kind = settings_integer(settings, PARAM_MIX_LAYOUT)};
    *slot = PARAM_MIX_LAYOUT;
#ifndef HAVE_BINAURAL
    if (layout->kind == MIX_LAYOUT_BINAURAL)
        return error_set(error, "this build has no binaural output; choose stereo, or install "
                                "libmysofa-dev and build again");
#endif
    if (layout->kind == MIX_LAYOUT_BINAURAL && *settings_text(settings, PARAM_MIX_SOFA_FILE))
        *slot = PARAM_MIX_SOFA_FILE;
    if (layout->kind != MIX_LAYOUT_CUSTOM) {
        const struct speaker *named = named_layouts[layout->kind];
        for (int i = 0; i < COUNT_OF(named_layouts[0]) && named[i].name[0]; i++)
            layout->speakers[layout->channels++] = named[i];
        return true;
    }
    if (!speakers_parse(layout, settings_text(settings, PARAM_MIX_SPEAKERS), error)) {
        *slot = PARAM_MIX_SPEAKERS;
        return false;
    }
    return layout->channels ||
           error_set(error, "the custom layout has no speakers; give their angles in [mix], as "
                            "in speakers = -30 30 110 -110 0/60");
}
