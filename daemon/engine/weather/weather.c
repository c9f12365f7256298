/* The part that keeps the weather: the biome under the listener, the sky, and its lightning. */
#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "engine/part.h"
#include "engine/surroundings.h"
#include "engine/weather/forecast.h"

enum { TICKS_PER_SECOND = 20, HOPS_PER_TICK = HOPS_PER_SECOND / TICKS_PER_SECOND };

#define TICK_S (1.0f / TICKS_PER_SECOND)
/* The least time in which an amount crosses its range, so that the colours can never flash. */
#define CHANGE_S 2.0f
/* A flight crosses a biome in seconds, so the climate follows slowly, or showers would stutter. */
#define CLIMATE_S 120.0f

/* The least time between flashes, and how much longer it is on average with the storm overhead. */
#define FLASH_GAP_S 4.0f
#define FLASH_WAIT_S 14.0f

static const struct {
    const char *biome;
    struct climate climate;
} built_in_climates[] = {
    {"alp", {.rain = 1.2f, .wind = 1.4f}},        {"beach", {.rain = 0.6f, .wind = 1.3f}},
    {"birchwood", {.rain = 1, .wind = 0.9f}},     {"crag", {.rain = 1, .wind = 1.6f}},
    {"forest", {.rain = 1.3f, .wind = 0.75f}},    {"meadow", {.rain = 0.85f, .wind = 1.1f}},
    {"pinewood", {.rain = 1.15f, .wind = 0.85f}}, {"snow", {.rain = 0.5f, .wind = 1.7f}},
};

struct weather_keeper {
    bool has_begun;
    int hop_in_second;
    double time_s; /* of the forecast */
    char biome[NAME_SIZE];
    struct climate climate;
    struct weather weather;
    struct random flashes;
    float flash_gap_s; /* still to pass before there can be another */
};

static struct climate climate_of(const struct settings *settings, const char *biome)
{
    const int member = settings_find(settings, SCOPE_BIOME, biome);
    if (member >= 0)
        return (struct climate){.rain = settings_number(settings, PARAM_BIOME_RAIN + member),
                                .wind = settings_number(settings, PARAM_BIOME_WIND + member)};
    for (int i = 0; i < COUNT_OF(built_in_climates); i++)
        if (strcmp(biome, built_in_climates[i].biome) == 0)
            return built_in_climates[i].climate;
    return (struct climate){.rain = 1, .wind = 1};
}

static struct sky follow_forecast(struct weather_keeper *keeper, const struct settings *settings)
{
    const struct climate local = climate_of(settings, keeper->biome);
    const float share = keeper->weather.presence > 0 ? TICK_S / CLIMATE_S : 1;
    keeper->climate.rain = lerp(keeper->climate.rain, local.rain, share);
    keeper->climate.wind = lerp(keeper->climate.wind, local.wind, share);
    keeper->time_s += TICK_S * settings_number(settings, PARAM_WEATHER_PACE);
    const struct outlook outlook = {.seed = settings_seed(settings, PARAM_SEED_WEATHER),
                                    .showers = settings_number(settings, PARAM_WEATHER_SHOWERS),
                                    .storms = settings_number(settings, PARAM_WEATHER_STORMS),
                                    .climate = keeper->climate};
    return forecast_at(&outlook, keeper->time_s);
}

static struct sky manual_sky(const struct settings *settings)
{
    return (struct sky){.cloud = settings_number(settings, PARAM_WEATHER_MANUAL_CLOUD),
                        .rain = settings_number(settings, PARAM_WEATHER_MANUAL_RAIN),
                        .wind = settings_number(settings, PARAM_WEATHER_MANUAL_WIND),
                        .storm = settings_number(settings, PARAM_WEATHER_MANUAL_STORM)};
}

static void approach(float *amount, float goal, float stride)
{
    *amount = CLAMP(goal, *amount - stride, *amount + stride);
}

static void move_sky(struct weather_keeper *keeper, const struct settings *settings)
{
    const enum WEATHER_SOURCE source = settings_integer(settings, PARAM_WEATHER_SOURCE);
    struct sky goal = {0};
    if (source == WEATHER_SOURCE_AUTO)
        goal = follow_forecast(keeper, settings);
    else if (source == WEATHER_SOURCE_MANUAL)
        goal = manual_sky(settings);
    const float stride = keeper->has_begun ? TICK_S / CHANGE_S : 1;
    struct weather *weather = &keeper->weather;
    approach(&weather->presence, source == WEATHER_SOURCE_OFF ? 0 : 1, stride);
    approach(&weather->cloud, goal.cloud, stride);
    approach(&weather->rain, goal.rain, stride);
    approach(&weather->wind, goal.wind, stride);
    approach(&weather->storm, goal.storm, stride);
    keeper->has_begun = true;
}

/* The strength of this tick's flash, or 0. A storm that is far off has few, and faint ones. */
static float draw_flash(struct weather_keeper *keeper)
{
    const float storm = keeper->weather.storm;
    keeper->flash_gap_s = MAX(keeper->flash_gap_s - TICK_S, 0.0f);
    if (storm == 0 || keeper->flash_gap_s > 0 ||
        random_unit(&keeper->flashes) >= storm * TICK_S / FLASH_WAIT_S)
        return 0;
    keeper->flash_gap_s = FLASH_GAP_S + TICK_S;
    return lerp(0.3f, 1, storm) * random_between(&keeper->flashes, 0.4f, 1);
}

static bool create(void *self, struct hop *hop)
{
    struct weather_keeper *keeper = self;
    keeper->climate = (struct climate){.rain = 1, .wind = 1};
    hop->biome = keeper->biome;
    return true;
}

static void refresh(void *self, struct hop *hop, struct outbox *outbox)
{
    (void)outbox;
    struct weather_keeper *keeper = self;
    keeper->flashes.key =
        random_stream(settings_seed(hop->settings, PARAM_SEED_WEATHER), "lightning").key;
}

static void step(void *self, struct hop *hop, struct outbox *outbox)
{
    struct weather_keeper *keeper = self;
    const int hop_in_second = keeper->hop_in_second;
    keeper->hop_in_second = (hop_in_second + 1) % HOPS_PER_SECOND;
    hop->weather.lightning = 0;
    if (hop_in_second == 0)
        memcpy(keeper->biome, surroundings_biome(hop)->name, NAME_SIZE);
    if (hop_in_second % HOPS_PER_TICK != 0)
        return;
    move_sky(keeper, hop->settings);
    hop->weather = keeper->weather;
    hop->weather.lightning = draw_flash(keeper);
    if (hop->weather.lightning > 0 && !settings_integer(hop->settings, PARAM_PALETTE_BLACKOUT))
        outbox_emit(outbox, &(struct event){.sent = SENT_WEATHER_LIGHTNING,
                                            .frame = hop->from,
                                            .timing = TIMING_DUE,
                                            .numbers = {hop->weather.lightning}});
}

static void stream(void *self, const struct hop *hop, int64_t frame, struct outbox *outbox)
{
    (void)self;
    OUTBOX_SEND(outbox, SENT_WEATHER_CLOUD, frame, hop->weather.cloud);
    OUTBOX_SEND(outbox, SENT_WEATHER_RAIN, frame, hop->weather.rain);
    OUTBOX_SEND(outbox, SENT_WEATHER_WIND, frame, hop->weather.wind);
    OUTBOX_SEND(outbox, SENT_WEATHER_STORM, frame, hop->weather.storm);
}

static void save(const void *self, const struct hop *hop, struct archive *archive)
{
    (void)hop;
    const struct weather_keeper *keeper = self;
    archive_begin(archive, "weather");
    archive_put_number(archive, keeper->has_begun);
    archive_put_number(archive, keeper->hop_in_second);
    archive_put_number(archive, keeper->time_s);
    archive_put_text(archive, keeper->biome);
    archive_put_number(archive, keeper->climate.rain);
    archive_put_number(archive, keeper->climate.wind);
    archive_put_number(archive, keeper->weather.presence);
    archive_put_number(archive, keeper->weather.cloud);
    archive_put_number(archive, keeper->weather.rain);
    archive_put_number(archive, keeper->weather.wind);
    archive_put_number(archive, keeper->weather.storm);
    archive_put_random(archive, &keeper->flashes);
    archive_put_number(archive, keeper->flash_gap_s);
}

static void load(void *self, struct hop *hop, const struct archive *archive, struct outbox *outbox)
{
    (void)outbox;
    struct weather_keeper *keeper = self;
    struct record record = {archive};
    record_next(&record, "weather");
    keeper->has_begun = record_number(&record, 0, 1, 0) != 0;
    keeper->hop_in_second = (int)record_number(&record, 0, HOPS_PER_SECOND - 1, 0);
    keeper->time_s = record_number(&record, 0, 1e15, 0);
    snprintf(keeper->biome, NAME_SIZE, "%s", record_text(&record));
    keeper->climate.rain = (float)record_number(&record, 0, 2, 1);
    keeper->climate.wind = (float)record_number(&record, 0, 2, 1);
    keeper->weather.presence = (float)record_number(&record, 0, 1, 0);
    keeper->weather.cloud = (float)record_number(&record, 0, 1, 0);
    keeper->weather.rain = (float)record_number(&record, 0, 1, 0);
    keeper->weather.wind = (float)record_number(&record, 0, 1, 0);
    keeper->weather.storm = (float)record_number(&record, 0, 1, 0);
    record_random(&record, &keeper->flashes);
    keeper->flash_gap_s = (float)record_number(&record, 0, FLASH_GAP_S + TICK_S, 0);
    hop->weather = keeper->weather;
}

const struct part weather_part = {.bytes = sizeof(struct weather_keeper),
                                  .create = create,
                                  .refresh_on = {"/seed"},
                                  .refresh = refresh,
                                  .step = step,
                                  .stream = stream,
                                  .save = save,
                                  .load = load};
