/* The world's colours: which day palette is shown, the blend to the next, and their streams. */
#include "engine/colour/day_palette.h"
#include "engine/colour/grade.h"
#include "engine/colour/recipe.h"
#include "engine/part.h"
#include "engine/tween.h"

/* The least time in which the glow of a build crosses its range, so that it can never flash. */
#define GLOW_S 1.5f

/* A new key turns the hues this fast. */
#define KEY_TURN_DEGREES_PER_S 45.0f

/* The hour and the gloom are read in steps too small to see, so that most frames reuse the last
 * one's colours. */
enum { STEPS_PER_UNIT = 256 };

static const enum sent_id swatch_streams[SWATCH_GRADIENT] = {
    SENT_PALETTE_MAIN,    SENT_PALETTE_SECONDARY, SENT_PALETTE_ACCENT, SENT_PALETTE_SKY,
    SENT_PALETTE_HORIZON, SENT_PALETTE_FOG,       SENT_PALETTE_LIGHT};

/* The colours last streamed, before the fade, and what they were worked out for. */
struct shown {
    bool valid;
    float share, rise, glow;
    float srgb[SWATCH_COUNT][3];
};

_Static_assert(3 * GRADIENT_STOPS <= EVENT_NUMBERS_MAX, "the gradient is one event");

struct palette {
    struct recipe recipe;
    bool unpainted; /* `goal` is still that of an earlier recipe */
    struct day_palette from, goal;
    struct tween blend;
    bool frozen; /* at `from` */
    bool is_black;
    float fade, glow, gloom;
    float key_turn_degrees;
    struct grade grade;

    struct fixed_hours hours; /* in steps */
    float tint;
    struct day_mix day_mix, goal_day_mix;
    bool day_mix_moving;

    int renewals_asked;
    bool bar_renewal; /* one is due on a bar line that has yet to play */
    int64_t bar_frame;

    float published_share; /* the blend's, for the hop's colours; below 0 if they are stale */
    struct shown shown;
};

static void paint(struct palette *palette)
{
    recipe_paint(&palette->recipe, &palette->goal);
    palette->unpainted = palette->shown.valid = false;
    palette->published_share = -1;
}

static float blend_share(const struct palette *palette, int64_t frame)
{
    return palette->frozen ? 0 : tween_share(&palette->blend, frame);
}

static struct swatches view_of(const struct palette *palette, const struct day_palette *day_palette,
                               float rise)
{
    struct swatches swatches = day_palette_view(day_palette, &palette->day_mix, rise);
    day_palette_glow(day_palette, palette->glow, &swatches);
    return swatches;
}

static struct swatches view(const struct palette *palette, float share, float rise)
{
    if (share >= 1)
        return view_of(palette, &palette->goal, rise);
    struct day_palette blended = palette->from;
    day_palette_blend(&blended, &palette->goal, share);
    return view_of(palette, &blended, rise);
}

/* Starts a blend, from whatever is shown at that frame, if the settings ask for other colours. */
static void follow_settings(struct palette *palette, const struct hop *hop, int64_t frame)
{
    const bool changed = recipe_read(&palette->recipe, hop->settings);
    const bool frozen = settings_integer(hop->settings, PARAM_PALETTE_FREEZE);
    if (!changed && frozen == palette->frozen)
        return;
    const float share = palette->unpainted ? 0 : blend_share(palette, frame);
    if (frozen && !palette->frozen) {
        const struct swatches held = view(palette, share, hop->relief.rise);
        for (int swatch = 0; swatch < SWATCH_COUNT; swatch++)
            day_palette_fix(&palette->from, swatch, held.colours[swatch]);
    } else if (share >= 1) { /* Exactly, since a finished blend's start is not saved. */
        palette->from = palette->goal;
    } else {
        day_palette_blend(&palette->from, &palette->goal, share);
    }
    palette->blend = tween_from(hop, frame, settings_number(hop->settings, PARAM_PALETTE_BLEND));
    palette->frozen = frozen;
    palette->unpainted = true;
}

/* A count of bars that a drop starts again starts with a new palette, unless one has just come. */
static bool restart_renews(const struct palette *palette, const struct hop *hop)
{
    const struct restart *restart = &hop->beats.restart;
    if (restart->kind == RESTART_NONE || palette->bar_renewal)
        return false;
    return restart->kind == RESTART_WITHOUT_BEATS ||
           restart->former.bar % settings_integer(hop->settings, PARAM_PALETTE_BARS) != 0;
}

static bool music_renews(const struct palette *palette, const struct hop *hop,
                         enum PALETTE_RENEWAL renewal)
{
    const float *hits = hop->heard.hits;
    switch (renewal) {
    case PALETTE_RENEWAL_BARS:
        return restart_renews(palette, hop);
    case PALETTE_RENEWAL_DROP:
        return hits[HIT_DROP] > 0;
    case PALETTE_RENEWAL_SECTION:
        return hits[HIT_SECTION] > 0 || hits[HIT_DROP] > 0;
    case PALETTE_RENEWAL_TRACK:
        return hits[HIT_TRACK] > 0;
    default:
        return false;
    }
}

static void renew_when_due(struct palette *palette, const struct hop *hop, struct outbox *outbox)
{
    const struct beats *beats = &hop->beats;
    const int renewal = settings_integer(hop->settings, PARAM_PALETTE_RENEWAL);
    if (beats->withdrawn && palette->bar_frame >= beats->withdrawn_from)
        palette->bar_renewal = false;
    for (int i = 0; renewal == PALETTE_RENEWAL_BARS && !palette->bar_renewal && i < beats->count;
         i++) {
        const struct beat *beat = &beats->list[i];
        const int bars = settings_integer(hop->settings, PARAM_PALETTE_BARS);
        palette->bar_renewal = beat->in_bar == 1 && beat->bar != 0 && beat->bar % bars == 0;
        palette->bar_frame = beat->frame;
    }

    int count = palette->renewals_asked;
    int64_t frame = hop->now;
    const bool by_music = music_renews(palette, hop, renewal);
    if (by_music)
        count++;
    if (palette->bar_renewal && palette->bar_frame < hop->now + hop->hop_frames) {
        palette->bar_renewal = false;
        frame = MAX(frame, palette->bar_frame);
        count++;
    }
    if (count == 0)
        return;
    palette->renewals_asked = 0;
    int number = (int)automation_value(outbox->automation, PARAM_PALETTE_NUMBER) + count;
    if (by_music && (renewal == PALETTE_RENEWAL_SECTION || renewal == PALETTE_RENEWAL_TRACK))
        number = recipe_next_unlike(&palette->recipe, number);
    automation_set_number(outbox->automation, frame, PARAM_PALETTE_NUMBER,
                          (float)(number % COUNTER_WRAP));
    follow_settings(palette, hop, frame);
}

static float in_steps(float number)
{
    return floorf(number * STEPS_PER_UNIT) / STEPS_PER_UNIT;
}

static struct day_mix day_mix_at(const struct fixed_hours *hours, float tint)
{
    struct day_mix mix = day_palette_mix(hours->morning, tint);
    const struct day_mix evening = day_palette_mix(hours->evening, tint);
    for (int time_of_day = 0; time_of_day < TIME_OF_DAY_COUNT; time_of_day++)
        mix.shares[time_of_day] =
            crossfade(mix.shares[time_of_day], evening.shares[time_of_day], hours->evening_share);
    return mix;
}

/* The day mix slews straight to its goal, so a jump from noon to midnight shows no sunset. */
static void follow_hour(struct palette *palette, const struct hop *hop)
{
    const struct fixed_hours hours = {.morning = in_steps(hop->sun.fixed_hours.morning),
                                      .evening = in_steps(hop->sun.fixed_hours.evening),
                                      .evening_share =
                                          in_steps(hop->sun.fixed_hours.evening_share)};
    const float tint = settings_number(hop->settings, PARAM_DAY_TINT);
    if (hours.morning != palette->hours.morning || hours.evening != palette->hours.evening ||
        hours.evening_share != palette->hours.evening_share || tint != palette->tint) {
        palette->hours = hours;
        palette->tint = tint;
        palette->goal_day_mix = day_mix_at(&hours, tint);
        palette->day_mix_moving = true;
    }
    if (!palette->day_mix_moving)
        return;
    float *shares = palette->day_mix.shares, distance = 0;
    const float *goals = palette->goal_day_mix.shares;
    for (int time_of_day = 0; time_of_day < TIME_OF_DAY_COUNT; time_of_day++)
        distance = MAX(distance, fabsf(goals[time_of_day] - shares[time_of_day]));
    const float stride = slew(0, distance);
    palette->day_mix_moving = stride < distance;
    for (int time_of_day = 0; time_of_day < TIME_OF_DAY_COUNT; time_of_day++)
        shares[time_of_day] = stride < distance
                                  ? lerp(shares[time_of_day], goals[time_of_day], stride / distance)
                                  : goals[time_of_day];
    if (distance > 0)
        palette->shown.valid = false;
}

static void follow_build(struct palette *palette, const struct hop *hop)
{
    const float goal = hop->heard.build * settings_number(hop->settings, PARAM_PALETTE_BUILD_GLOW);
    const float stride = 1 / (GLOW_S * HOPS_PER_SECOND);
    palette->glow = CLAMP(goal, palette->glow - stride, palette->glow + stride);
}

static void regrade(struct palette *palette, const struct hop *hop)
{
    if (grade_follow(&palette->grade, hop->settings, palette->key_turn_degrees, palette->gloom)) {
        palette->shown.valid = false;
        palette->published_share = -1;
    }
}

/* Keys that share most of their notes get neighbouring hues. C major and A minor turn nothing. */
static void follow_key(struct palette *palette, const struct hop *hop)
{
    const struct key *key = &hop->heard.key;
    const int fifths =
        key->known ? key_major_tonic(key) * FIFTH_SEMITONES % SEMITONES_PER_OCTAVE : 0;
    const float goal = remainderf((float)fifths * 360 / SEMITONES_PER_OCTAVE, 360) *
                       settings_number(hop->settings, PARAM_PALETTE_FOLLOW_KEY);
    if (goal == palette->key_turn_degrees || palette->frozen)
        return;
    const float way = remainderf(goal - palette->key_turn_degrees, 360);
    const float stride = KEY_TURN_DEGREES_PER_S / HOPS_PER_SECOND;
    if (fabsf(way) <= stride)
        palette->key_turn_degrees = goal;
    else
        palette->key_turn_degrees =
            remainderf(palette->key_turn_degrees + copysignf(stride, way), 360);
    regrade(palette, hop);
}

/* A few clouds leave the colours alone. */
static void follow_weather(struct palette *palette, const struct hop *hop)
{
    const float overcast = 0.7f * smoothstep((hop->weather.cloud - 0.3f) / 0.7f);
    const float gloom = in_steps(MIN(overcast + 0.4f * hop->weather.rain, 1.0f) *
                                 settings_number(hop->settings, PARAM_WEATHER_GREY));
    if (gloom == palette->gloom || palette->frozen)
        return;
    palette->gloom = slew(palette->gloom, gloom);
    regrade(palette, hop);
}

static void publish(struct palette *palette, struct hop *hop)
{
    const float share = blend_share(palette, hop->now);
    if (share == palette->published_share)
        return;
    palette->published_share = share;
    float *const colours[ROLE_COUNT] = {hop->main_colour, hop->secondary_colour,
                                        hop->accent_colour};
    for (int role = 0; role < ROLE_COUNT; role++) {
        const struct oklab from = palette->from.bright[TIME_DAY].colours[role];
        const struct oklab goal = palette->goal.bright[TIME_DAY].colours[role];
        const struct oklab blended = share < 1 ? oklab_mix(from, goal, share) : goal;
        oklab_to_srgb(grade_colour(&palette->grade, blended), colours[role]);
        for (int channel = 0; channel < 3; channel++)
            colours[role][channel] *= 1 - palette->fade;
    }
}

/* Shows the present settings and hour at once, with no blend. */
static void settle(struct palette *palette, const struct hop *hop)
{
    recipe_read(&palette->recipe, hop->settings);
    paint(palette);
    palette->from = palette->goal;
    palette->blend = (struct tween){0};
    palette->fade = settings_number(hop->settings, PARAM_PALETTE_FADE);
    grade_follow(&palette->grade, hop->settings, palette->key_turn_degrees, palette->gloom);
    follow_hour(palette, hop);
    palette->day_mix = palette->goal_day_mix;
}

static bool create(void *self, struct hop *hop)
{
    struct palette *palette = self;
    palette->hours.morning = -1;
    settle(palette, hop);
    publish(palette, hop);
    return true;
}

static void refresh(void *self, struct hop *hop, struct outbox *outbox)
{
    (void)outbox;
    struct palette *palette = self;
    follow_settings(palette, hop, hop->now);
    regrade(palette, hop);
    palette->is_black = settings_integer(hop->settings, PARAM_PALETTE_BLACKOUT);
}

static void handle_command(void *self, struct hop *hop, const struct command *command,
                           struct outbox *outbox)
{
    (void)hop;
    (void)outbox;
    struct palette *palette = self;
    if (command->id == COMMAND_PALETTE_RENEW)
        palette->renewals_asked++;
}

static void step(void *self, struct hop *hop, struct outbox *outbox)
{
    struct palette *palette = self;
    renew_when_due(palette, hop, outbox);
    if (palette->unpainted)
        paint(palette);
    follow_hour(palette, hop);
    follow_build(palette, hop);
    follow_key(palette, hop);
    follow_weather(palette, hop);
    const float fade = settings_number(hop->settings, PARAM_PALETTE_FADE);
    if (fade != palette->fade) {
        palette->fade = slew(palette->fade, fade);
        palette->published_share = -1;
    }
    publish(palette, hop);
}

static void send_swatches(const struct palette *palette, enum sent_id sent, int first, int count,
                          struct event *event, struct outbox *outbox)
{
    const float exposure = palette->is_black ? 0 : 1 - palette->fade;
    event->sent = sent;
    for (int i = 0; i < count; i++)
        for (int channel = 0; channel < 3; channel++)
            event->numbers[3 * i + channel] = palette->shown.srgb[first + i][channel] * exposure;
    outbox_emit(outbox, event);
}

static void stream(void *self, const struct hop *hop, int64_t frame, struct outbox *outbox)
{
    struct palette *palette = self;
    struct shown *shown = &palette->shown;
    const float share = blend_share(palette, frame), rise = hop->relief.rise;
    if (!shown->valid || share != shown->share || rise != shown->rise ||
        palette->glow != shown->glow) {
        const struct swatches swatches = view(palette, share, rise);
        *shown = (struct shown){.valid = true, .share = share, .rise = rise, .glow = palette->glow};
        for (int swatch = 0; swatch < SWATCH_COUNT; swatch++) {
            const struct oklab colour = swatches.colours[swatch];
            oklab_to_srgb(swatch == SWATCH_FOG ? grade_fog(&palette->grade, colour)
                                               : grade_colour(&palette->grade, colour),
                          shown->srgb[swatch]);
        }
    }
    struct event event = {.frame = frame};
    for (int swatch = 0; swatch < SWATCH_GRADIENT; swatch++)
        send_swatches(palette, swatch_streams[swatch], swatch, 1, &event, outbox);
    send_swatches(palette, SENT_PALETTE_GRADIENT, SWATCH_GRADIENT, GRADIENT_STOPS, &event, outbox);
}

/* The goal follows from the parameters, so only what a blend or a freeze comes from is saved. */
static void save(const void *self, const struct hop *hop, struct archive *archive)
{
    const struct palette *palette = self;
    archive_begin(archive, "palette");
    archive_put_number(archive, palette->fade);
    archive_put_number(archive, palette->renewals_asked);
    archive_put_number(archive, palette->bar_renewal);
    archive_put_frame(archive, palette->bar_renewal ? palette->bar_frame : hop->now);
    for (int time_of_day = 0; time_of_day < TIME_OF_DAY_COUNT; time_of_day++)
        archive_put_number(archive, palette->day_mix.shares[time_of_day]);
    archive_put_number(archive, palette->glow);
    archive_put_number(archive, palette->key_turn_degrees);
    archive_put_number(archive, palette->gloom);
    if (blend_share(palette, hop->now) >= 1)
        return;
    archive_begin(archive, "blend");
    tween_save(&palette->blend, archive);
    day_palette_save(&palette->from, archive);
}

static void load(void *self, struct hop *hop, const struct archive *archive, struct outbox *outbox)
{
    (void)outbox;
    struct palette *palette = self;
    settle(palette, hop);
    struct record record = {archive};
    record_next(&record, "palette");
    palette->fade = (float)record_number(&record, 0, 1, palette->fade);
    palette->renewals_asked = (int)record_number(&record, 0, COUNTER_WRAP, 0);
    palette->bar_renewal = record_number(&record, 0, 1, 0) > 0;
    const int64_t bar_frame = record_frame(&record);
    palette->bar_frame = MIN(bar_frame, hop->from);
    for (float *share = palette->day_mix.shares;
         share < palette->day_mix.shares + TIME_OF_DAY_COUNT; share++)
        *share = (float)record_number(&record, 0, 1, *share);
    palette->glow = (float)record_number(&record, 0, 1, 0);
    palette->key_turn_degrees = (float)record_number(&record, -180, 180, 0);
    palette->gloom = (float)record_number(&record, 0, 1, 0);
    regrade(palette, hop);
    palette->day_mix_moving = true;

    record = (struct record){archive};
    if (record_next(&record, "blend"))
        tween_load(&palette->blend, &record);
    day_palette_load(&palette->from, archive);
    publish(palette, hop);
}

const struct part palette_part = {.bytes = sizeof(struct palette),
                                  .create = create,
                                  .refresh_on = {"/palette", "/seed"},
                                  .refresh = refresh,
                                  .handle_command = handle_command,
                                  .step = step,
                                  .stream = stream,
                                  .save = save,
                                  .load = load};
