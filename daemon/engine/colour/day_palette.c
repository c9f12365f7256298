/* The land wears the main colour, the air the secondary, and the accent glows on the peaks and in
 * the low sun. The figures here are what a seed looks like: they must not change. */
#include "engine/colour/day_palette.h"

/* Hues in OKLab, in degrees. */
enum {
    ROSE = 5,
    CORAL = 35,
    AMBER = 62,
    GOLD = 88,
    AZURE = 245,
    BLUE = 262,
    INDIGO = 280,
    VIOLET = 305,
    MAGENTA = 340
};

/* A colour of the air. Its hue follows one of the scheme's, but only within `sway` degrees of its
 * home, since a sky of any hue at all is more often mud than not. A sway of FREE follows it all
 * the way round. */
struct wash {
    float lightness, chroma;
    enum role role;
    float home_degrees, sway_degrees;
};
enum { FREE = 180 };

struct air {
    struct wash sky, horizon, haze, light;
    float ground_lightness; /* a factor */
    float ground_cast;      /* how far the ground's hues turn towards the sky's */
};

// clang-format off
static const struct air bright_air[TIME_OF_DAY_COUNT] = {
    [TIME_NIGHT] = {
        .sky =     {0.23f, 0.095f, ROLE_MAIN,      INDIGO,  20},
        .horizon = {0.64f, 0.140f, ROLE_ACCENT,    BLUE,    75},
        .haze =    {0.38f, 0.120f, ROLE_SECONDARY, INDIGO,  30},
        .light =   {0.85f, 0.050f, ROLE_SECONDARY, BLUE,    30}, 0.9f, 0.55f},
    [TIME_TWILIGHT] = {
        .sky =     {0.33f, 0.115f, ROLE_MAIN,      INDIGO,  25},
        .horizon = {0.74f, 0.150f, ROLE_ACCENT,    ROSE,    40},
        .haze =    {0.45f, 0.120f, ROLE_MAIN,      INDIGO,  30},
        .light =   {0.82f, 0.070f, ROLE_ACCENT,    VIOLET,  35}, 0.93f, 0.4f},
    [TIME_SUNRISE] = {
        .sky =     {0.60f, 0.100f, ROLE_SECONDARY, BLUE,    45},
        .horizon = {0.90f, 0.105f, ROLE_ACCENT,    AMBER,   25},
        .haze =    {0.74f, 0.090f, ROLE_MAIN,      MAGENTA, 40},
        .light =   {0.93f, 0.060f, ROLE_ACCENT,    AMBER,   20}, 1, 0.1f},
    [TIME_DAY] = {
        .sky =     {0.64f, 0.135f, ROLE_SECONDARY, AZURE,   40},
        .horizon = {0.93f, 0.060f, ROLE_ACCENT,    0,       FREE},
        .haze =    {0.80f, 0.070f, ROLE_SECONDARY, AZURE,   60},
        .light =   {0.98f, 0.025f, ROLE_ACCENT,    GOLD,    20}, 1, 0},
    [TIME_SUNSET] = {
        .sky =     {0.47f, 0.125f, ROLE_SECONDARY, INDIGO,  45},
        .horizon = {0.83f, 0.150f, ROLE_ACCENT,    AMBER,   16},
        .haze =    {0.62f, 0.140f, ROLE_MAIN,      ROSE,    35},
        .light =   {0.88f, 0.095f, ROLE_ACCENT,    AMBER,   20}, 1, 0.12f},
};

static const struct air dark_air[TIME_OF_DAY_COUNT] = {
    [TIME_NIGHT] = {
        .sky =     {0.12f, 0.040f, ROLE_MAIN,      BLUE,    25},
        .horizon = {0.31f, 0.075f, ROLE_ACCENT,    BLUE,    50},
        .haze =    {0.20f, 0.050f, ROLE_MAIN,      BLUE,    35},
        .light =   {0.62f, 0.050f, ROLE_SECONDARY, AZURE,   30}, 0.85f, 0.65f},
    [TIME_TWILIGHT] = {
        .sky =     {0.15f, 0.050f, ROLE_MAIN,      INDIGO,  25},
        .horizon = {0.35f, 0.090f, ROLE_ACCENT,    VIOLET,  35},
        .haze =    {0.23f, 0.060f, ROLE_MAIN,      INDIGO,  30},
        .light =   {0.64f, 0.050f, ROLE_ACCENT,    INDIGO,  30}, 0.85f, 0.55f},
    [TIME_SUNRISE] = {
        .sky =     {0.19f, 0.055f, ROLE_SECONDARY, BLUE,    35},
        .horizon = {0.44f, 0.095f, ROLE_ACCENT,    ROSE,    25},
        .haze =    {0.28f, 0.065f, ROLE_MAIN,      INDIGO,  30},
        .light =   {0.68f, 0.045f, ROLE_ACCENT,    ROSE,    25}, 0.9f, 0.4f},
    [TIME_DAY] = {
        .sky =     {0.22f, 0.060f, ROLE_SECONDARY, BLUE,    35},
        .horizon = {0.44f, 0.080f, ROLE_ACCENT,    AZURE,   70},
        .haze =    {0.31f, 0.060f, ROLE_SECONDARY, AZURE,   45},
        .light =   {0.72f, 0.030f, ROLE_SECONDARY, AZURE,   30}, 0.9f, 0.35f},
    [TIME_SUNSET] = {
        .sky =     {0.18f, 0.060f, ROLE_SECONDARY, INDIGO,  35},
        .horizon = {0.43f, 0.115f, ROLE_ACCENT,    ROSE,    30},
        .haze =    {0.27f, 0.075f, ROLE_MAIN,      VIOLET,  30},
        .light =   {0.67f, 0.060f, ROLE_ACCENT,    CORAL,   25}, 0.9f, 0.4f},
};

/* The day, from midnight to midnight. Between two rows, one time of day gives way to the other. */
static const struct {
    float hour;
    enum time_of_day time_of_day;
} timetable[] = {
    {0, TIME_NIGHT},  {4, TIME_NIGHT},  {5.3f, TIME_TWILIGHT}, {6.5f, TIME_SUNRISE},
    {9.5f, TIME_DAY}, {15, TIME_DAY},   {17.7f, TIME_SUNSET},  {19, TIME_TWILIGHT},
    {20.7f, TIME_NIGHT}, {24, TIME_NIGHT},
};

/* The rise at which each stop of the gradient begins to appear, and how much more it takes. */
static const float appears_at[GRADIENT_STOPS] = {0, 0, 0, 0.1f, 0.2f, 0.3f, 0.4f, 0.5f};
#define APPEARS_OVER 0.5f
// clang-format on

/* Fog is the horizon's colour with this share of haze, so that far land melts into the sky. */
#define HAZE_SHARE 0.45f

/* A build's glow is the accent at these lightnesses, and paler in the fog. */
#define HORIZON_GLOW_LIGHTNESS 0.82f
#define FOG_GLOW_LIGHTNESS 0.64f
#define FOG_GLOW_CHROMA 0.7f

/* How far round the hue circle a stop of the gradient may go to keep with its neighbour. */
#define LONGEST_WAY_DEGREES 230

/* The hue after leaning up to `most` degrees towards another: most of all from a right angle away,
 * and not at all from the opposite side, so that it never jumps. */
static float lean(float hue_degrees, float towards_degrees, float most_degrees)
{
    return hue_degrees + most_degrees * sinf((towards_degrees - hue_degrees) * RADIANS_PER_DEGREE);
}

/* The hue after turning that share of the shorter way round to another. */
static float turn(float hue_degrees, float towards_degrees, float share)
{
    return hue_degrees + share * remainderf(towards_degrees - hue_degrees, 360);
}

/* A blend that makes up for some of the chroma that two unlike hues cancel. */
static inline struct oklab mix_vividly(struct oklab from, struct oklab to, float share)
{
    struct oklab mixed = oklab_mix(from, to, share);
    const float chroma = oklab_chroma(mixed);
    const float lost = lerp(oklab_chroma(from), oklab_chroma(to), share) - chroma;
    const float gain = 1 + lost / (chroma + lost / 2 + 1e-3f);
    mixed.a *= gain;
    mixed.b *= gain;
    return mixed;
}

static struct oklab paint_wash(const struct wash *wash, const struct scheme *scheme)
{
    /* Where a user's scheme has a grey, the main colour stands in for it. */
    struct oklab source = scheme->colours[wash->role];
    for (int role = 0; role < ROLE_COUNT && scheme_colourfulness(source) < 0.25f; role++)
        source = scheme->colours[role];
    const float own_hue = oklab_hue_degrees(source);
    const float hue = wash->sway_degrees == FREE
                          ? own_hue
                          : lean(wash->home_degrees, own_hue, wash->sway_degrees);
    return oklab_polar(wash->lightness, wash->chroma * scheme_colourfulness(source), hue);
}

/* As a painter shades: shadows turn towards indigo, and highlights towards gold. */
static struct oklab shade(struct oklab colour, float lightness, float chroma_factor)
{
    const float hue = oklab_hue_degrees(colour), change = lightness - colour.lightness;
    const float turned = change < 0 ? turn(hue, INDIGO, -1.2f * change) : turn(hue, GOLD, change);
    return oklab_polar(lightness, oklab_chroma(colour) * chroma_factor, turned);
}

static void paint_gradient(struct oklab *stops, const struct scheme *scheme)
{
    const struct oklab main = scheme->colours[ROLE_MAIN];
    const struct oklab secondary = scheme->colours[ROLE_SECONDARY];
    const struct oklab accent = scheme->colours[ROLE_ACCENT];
    const struct oklab glow = shade(accent, lerp(accent.lightness, 1, 0.4f), 0.65f);
    stops[0] = shade(main, main.lightness * 0.76f, 0.8f);
    stops[1] = main;
    stops[2] = mix_vividly(shade(main, lerp(main.lightness, 1, 0.2f), 1), secondary, 0.25f);
    stops[3] = mix_vividly(main, secondary, 0.9f);
    stops[4] = mix_vividly(secondary, glow, 0.3f);
    stops[5] = glow;
    stops[6] = shade(accent, lerp(accent.lightness, 1, 0.7f), 0.3f);
    stops[7] = shade(accent, 0.97f, 0.1f);
}

/* Turns the ground's hues towards the sky's. Like neighbours that lie opposite the sky turn the
 * same way round, or a band of a foreign colour would cross the slopes. */
static void cast_on_ground(const struct air *air, float sky_hue, const struct oklab *gradient,
                           struct oklab *stops)
{
    float way_degrees = 0;
    for (int stop = 0; stop < GRADIENT_STOPS; stop++) {
        const float hue = oklab_hue_degrees(gradient[stop]);
        const float as_below = way_degrees + remainderf(sky_hue - hue - way_degrees, 360);
        way_degrees = fabsf(as_below) < LONGEST_WAY_DEGREES ? as_below : remainderf(as_below, 360);
        stops[stop] = oklab_polar(gradient[stop].lightness * air->ground_lightness,
                                  oklab_chroma(gradient[stop]) * (1 - air->ground_cast / 4),
                                  hue + air->ground_cast * way_degrees);
    }
}

static struct swatches paint(const struct air *air, const struct scheme *scheme,
                             const struct oklab *gradient)
{
    struct swatches swatches;
    struct oklab *colours = swatches.colours;
    for (int role = 0; role < ROLE_COUNT; role++)
        colours[role] = scheme->colours[role];
    colours[SWATCH_SKY] = paint_wash(&air->sky, scheme);
    colours[SWATCH_HORIZON] = paint_wash(&air->horizon, scheme);
    colours[SWATCH_FOG] =
        mix_vividly(colours[SWATCH_HORIZON], paint_wash(&air->haze, scheme), HAZE_SHARE);
    colours[SWATCH_LIGHT] = paint_wash(&air->light, scheme);
    cast_on_ground(air, oklab_hue_degrees(colours[SWATCH_SKY]), gradient,
                   &colours[SWATCH_GRADIENT]);
    return swatches;
}

void day_palette_paint(struct day_palette *day_palette, const struct scheme *scheme)
{
    struct oklab gradient[GRADIENT_STOPS], lowland[GRADIENT_STOPS];
    paint_gradient(gradient, scheme);
    for (int stop = 0; stop < GRADIENT_STOPS; stop++)
        lowland[stop] = oklab_mix(gradient[0], gradient[1], (float)stop / (GRADIENT_STOPS - 1));
    for (int time_of_day = 0; time_of_day < TIME_OF_DAY_COUNT; time_of_day++) {
        day_palette->dark[time_of_day] = paint(&dark_air[time_of_day], scheme, lowland);
        day_palette->bright[time_of_day] = paint(&bright_air[time_of_day], scheme, gradient);
    }
    const struct oklab accent = scheme->colours[ROLE_ACCENT];
    day_palette->horizon_glow = shade(accent, HORIZON_GLOW_LIGHTNESS, 1);
    day_palette->fog_glow = shade(accent, FOG_GLOW_LIGHTNESS, FOG_GLOW_CHROMA);
}

void day_palette_fix(struct day_palette *day_palette, int swatch, struct oklab colour)
{
    for (int time_of_day = 0; time_of_day < TIME_OF_DAY_COUNT; time_of_day++)
        day_palette->dark[time_of_day].colours[swatch] =
            day_palette->bright[time_of_day].colours[swatch] = colour;
    if (swatch == SWATCH_HORIZON)
        day_palette->horizon_glow = colour;
    else if (swatch == SWATCH_FOG)
        day_palette->fog_glow = colour;
}

static void blend(struct swatches *swatches, const struct swatches *goal, float share)
{
    for (int i = 0; i < SWATCH_COUNT; i++)
        swatches->colours[i] = oklab_mix(swatches->colours[i], goal->colours[i], share);
}

void day_palette_blend(struct day_palette *day_palette, const struct day_palette *goal, float share)
{
    for (int time_of_day = 0; time_of_day < TIME_OF_DAY_COUNT; time_of_day++) {
        blend(&day_palette->dark[time_of_day], &goal->dark[time_of_day], share);
        blend(&day_palette->bright[time_of_day], &goal->bright[time_of_day], share);
    }
    day_palette->horizon_glow = oklab_mix(day_palette->horizon_glow, goal->horizon_glow, share);
    day_palette->fog_glow = oklab_mix(day_palette->fog_glow, goal->fog_glow, share);
}

struct day_mix day_palette_mix(float hour, float tint)
{
    int row = 1;
    while (row < COUNT_OF(timetable) - 1 && hour >= timetable[row].hour)
        row++;
    const float since = timetable[row - 1].hour;
    const float share = smoothstep((hour - since) / (timetable[row].hour - since));
    struct day_mix day_mix = {.shares[TIME_DAY] = 1 - tint};
    if (timetable[row - 1].time_of_day == timetable[row].time_of_day) {
        day_mix.shares[timetable[row].time_of_day] += tint;
    } else {
        day_mix.shares[timetable[row - 1].time_of_day] += tint * (1 - share);
        day_mix.shares[timetable[row].time_of_day] += tint * share;
    }
    return day_mix;
}

static struct swatches in_day_mix(const struct swatches *paintings, const struct day_mix *day_mix)
{
    struct swatches mixed = paintings[TIME_DAY];
    float so_far = day_mix->shares[TIME_DAY];
    for (int time_of_day = 0; time_of_day < TIME_OF_DAY_COUNT; time_of_day++) {
        if (time_of_day == TIME_DAY || day_mix->shares[time_of_day] <= 0)
            continue;
        so_far += day_mix->shares[time_of_day];
        const float share = day_mix->shares[time_of_day] / so_far;
        for (int i = SWATCH_SKY; i < SWATCH_GRADIENT; i++)
            mixed.colours[i] =
                mix_vividly(mixed.colours[i], paintings[time_of_day].colours[i], share);
        for (int i = SWATCH_GRADIENT; i < SWATCH_COUNT; i++)
            mixed.colours[i] =
                oklab_mix(mixed.colours[i], paintings[time_of_day].colours[i], share);
    }
    return mixed;
}

struct swatches day_palette_view(const struct day_palette *day_palette,
                                 const struct day_mix *day_mix, float rise)
{
    struct swatches view = in_day_mix(day_palette->dark, day_mix);
    const struct swatches bright = in_day_mix(day_palette->bright, day_mix);
    /* As at dawn, the horizon lights up well before the sky overhead. */
    const float glow = rise * (2 - rise);
    for (int i = SWATCH_SKY; i < SWATCH_GRADIENT; i++)
        view.colours[i] =
            mix_vividly(view.colours[i], bright.colours[i], i == SWATCH_SKY ? rise : glow);
    for (int i = SWATCH_GRADIENT; i < SWATCH_COUNT; i++) {
        const float start = appears_at[i - SWATCH_GRADIENT];
        const float share = smoothstep((rise - start) / APPEARS_OVER);
        view.colours[i] = oklab_mix(view.colours[i], bright.colours[i], share);
    }
    return view;
}

/* A glow colours air that is already bright, and does not dim it. */
static struct oklab lit(struct oklab air, struct oklab glow, float share)
{
    glow.lightness = MAX(glow.lightness, air.lightness);
    return mix_vividly(air, glow, share);
}

void day_palette_glow(const struct day_palette *day_palette, float glow, struct swatches *view)
{
    if (glow <= 0)
        return;
    struct oklab *colours = view->colours;
    colours[SWATCH_HORIZON] = lit(colours[SWATCH_HORIZON], day_palette->horizon_glow, glow);
    colours[SWATCH_FOG] = lit(colours[SWATCH_FOG], day_palette->fog_glow, glow);
}

static void save_colour(struct oklab colour, struct archive *archive)
{
    archive_put_number(archive, colour.lightness);
    archive_put_number(archive, colour.a);
    archive_put_number(archive, colour.b);
}

static void save_painting(const struct swatches *painting, struct archive *archive)
{
    archive_begin(archive, "painting");
    for (int i = 0; i < SWATCH_COUNT; i++)
        save_colour(painting->colours[i], archive);
}

void day_palette_save(const struct day_palette *day_palette, struct archive *archive)
{
    for (int time_of_day = 0; time_of_day < TIME_OF_DAY_COUNT; time_of_day++) {
        save_painting(&day_palette->dark[time_of_day], archive);
        save_painting(&day_palette->bright[time_of_day], archive);
    }
    archive_begin(archive, "glow");
    save_colour(day_palette->horizon_glow, archive);
    save_colour(day_palette->fog_glow, archive);
}

static void load_colour(struct oklab *colour, struct record *record)
{
    colour->lightness = (float)record_number(record, 0, 1, colour->lightness);
    colour->a = (float)record_number(record, -1, 1, colour->a);
    colour->b = (float)record_number(record, -1, 1, colour->b);
}

static void load_painting(struct swatches *painting, struct record *record)
{
    record_next(record, "painting");
    for (int i = 0; i < SWATCH_COUNT; i++)
        load_colour(&painting->colours[i], record);
}

void day_palette_load(struct day_palette *day_palette, const struct archive *archive)
{
    struct record record = {archive};
    for (int time_of_day = 0; time_of_day < TIME_OF_DAY_COUNT; time_of_day++) {
        load_painting(&day_palette->dark[time_of_day], &record);
        load_painting(&day_palette->bright[time_of_day], &record);
    }
    /* With no glow saved, the day's own air stands in, which keeps a frozen colour frozen. */
    day_palette->horizon_glow = day_palette->bright[TIME_DAY].colours[SWATCH_HORIZON];
    day_palette->fog_glow = day_palette->bright[TIME_DAY].colours[SWATCH_FOG];
    record = (struct record){archive};
    record_next(&record, "glow");
    load_colour(&day_palette->horizon_glow, &record);
    load_colour(&day_palette->fog_glow, &record);
}
