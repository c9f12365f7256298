/* The forecast over many seeds, the sun against the almanac, and the calendar against libc's. */
#include "support/unit.h"

#include <time.h>

#include "base/numbers.h"
#include "engine/schedule.h"
#include "engine/weather/forecast.h"
#include "schema/calendar.h"

enum { HOUR_S = 3600, DAY_S = 24 * HOUR_S };

static struct outlook usual_outlook(uint32_t seed)
{
    return (struct outlook){
        .seed = seed, .showers = 0.35f, .storms = 0.2f, .climate = {.rain = 1, .wind = 1}};
}

static float wet_share(const struct outlook *outlook, int from_s, int length_s)
{
    int wet_minutes = 0;
    for (int time_s = from_s; time_s < from_s + length_s; time_s += 60)
        if (forecast_at(outlook, time_s).rain > 0.1f)
            wet_minutes++;
    return (float)wet_minutes * 60 / (float)length_s;
}

static void assert_drifts(float was, float is, uint32_t seed, int time_s)
{
    if (!(is >= 0 && is <= 1 && fabsf(is - was) < 0.05f))
        fail_msg("seed %u: from %g to %g at %d s", seed, was, is, time_s);
}

static void the_sky_never_jumps_and_rain_comes_from_cloud(void **state)
{
    (void)state;
    for (uint32_t seed = 1; seed <= 12; seed++) {
        struct outlook outlook = usual_outlook(seed);
        outlook.showers = (float)seed / 12;
        struct sky was = forecast_at(&outlook, 0);
        assert_true(was.rain == 0);
        for (int time_s = 1; time_s < 4 * HOUR_S; time_s++) {
            const struct sky sky = forecast_at(&outlook, time_s);
            assert_drifts(was.cloud, sky.cloud, seed, time_s);
            assert_drifts(was.rain, sky.rain, seed, time_s);
            assert_drifts(was.wind, sky.wind, seed, time_s);
            assert_drifts(was.storm, sky.storm, seed, time_s);
            assert_true(sky.cloud >= 0.8f * sky.rain);
            was = sky;
        }
    }
}

static void every_seed_has_a_shower_in_its_first_hours_and_no_flood(void **state)
{
    (void)state;
    for (uint32_t seed = 1; seed <= 300; seed++) {
        const struct outlook outlook = usual_outlook(seed);
        const float wet = wet_share(&outlook, 0, 4 * HOUR_S);
        if (wet == 0 || wet > 0.45f)
            fail_msg("seed %u: it rains for %g of the time", seed, wet);
    }
}

static void a_month_has_fine_days_and_wet_ones(void **state)
{
    (void)state;
    for (uint32_t seed = 1; seed <= 3; seed++) {
        const struct outlook outlook = usual_outlook(seed);
        float least = 1, most = 0;
        for (int day = 0; day < 30; day++) {
            const float wet = wet_share(&outlook, day * DAY_S, DAY_S);
            least = MIN(least, wet);
            most = MAX(most, wet);
        }
        if (least > 0.08f || most < 0.22f)
            fail_msg("seed %u: days are %g to %g wet", seed, least, most);
    }
}

static void no_showers_and_no_storms_mean_none(void **state)
{
    (void)state;
    struct outlook dry = usual_outlook(1), gentle = usual_outlook(1);
    dry.showers = gentle.storms = 0;
    for (int time_s = 0; time_s < 7 * DAY_S; time_s += 60) {
        assert_true(forecast_at(&dry, time_s).rain == 0);
        assert_true(forecast_at(&gentle, time_s).storm == 0);
    }
}

static void a_seed_keeps_its_weather(void **state)
{
    (void)state;
    static const struct {
        int time_s;
        struct sky sky;
    } known[] = {
        {0, {.cloud = 0.1165f, .rain = 0.0000f, .wind = 0.2222f, .storm = 0.0000f}},
        {1800, {.cloud = 1.0000f, .rain = 0.7623f, .wind = 0.8545f, .storm = 1.0000f}},
        {23400, {.cloud = 0.9345f, .rain = 0.8665f, .wind = 0.6996f, .storm = 0.0000f}},
        {400000, {.cloud = 0.0155f, .rain = 0.0000f, .wind = 0.2071f, .storm = 0.0000f}},
    };
    const struct outlook outlook = usual_outlook(5);
    for (int i = 0; i < COUNT_OF(known); i++) {
        const struct sky sky = forecast_at(&outlook, known[i].time_s);
        assert_float_equal(sky.cloud, known[i].sky.cloud, 0.001);
        assert_float_equal(sky.rain, known[i].sky.rain, 0.001);
        assert_float_equal(sky.wind, known[i].sky.wind, 0.001);
        assert_float_equal(sky.storm, known[i].sky.storm, 0.001);
    }
}

/* The times are PyEphem's, for 2027. */
static void the_sun_rises_and_sets_within_two_minutes_of_the_almanac(void **state)
{
    (void)state;
    static const struct {
        float latitude, longitude, utc_offset_hours;
        int month, day;
        float rise_hour, set_hour;
    } known[] = {
        {51.5f, -0.1f, 1, 6, 21, 4.717f, 21.355f},     {51.5f, -0.1f, 0, 11, 3, 6.948f, 16.505f},
        {-33.9f, 151.2f, 11, 12, 21, 5.674f, 20.090f}, {37.8f, -122.4f, -8, 2, 11, 7.064f, 17.737f},
        {1.3f, 103.8f, 8, 3, 20, 7.153f, 19.261f},     {64.1f, -21.9f, 0, 12, 21, 11.352f, 15.499f},
    };
    for (int i = 0; i < COUNT_OF(known); i++) {
        const int date = calendar_date(2027, known[i].month, known[i].day);
        const float half_day_hours = sun_path_at(known[i].latitude, date).half_day_hours;
        const float noon_hour = sun_noon_hour(known[i].longitude, known[i].utc_offset_hours, date);
        const float within_hours = 2.0f / 60;
        assert_float_equal(noon_hour - half_day_hours, known[i].rise_hour, within_hours);
        assert_float_equal(noon_hour + half_day_hours, known[i].set_hour, within_hours);
    }
}

static void the_light_changes_smoothly_from_pole_to_pole(void **state)
{
    (void)state;
    for (int latitude = -90; latitude <= 90; latitude += 6) {
        for (int month = 3; month <= 12; month += 3) {
            const struct sun_path path =
                sun_path_at((float)latitude, calendar_date(2027, month, 21));
            struct fixed_hours was = sun_fixed_hours(&path, 24);
            for (int minute = 1; minute <= 24 * 60; minute++) {
                const struct fixed_hours is = sun_fixed_hours(&path, (float)minute / 60);
                if (!(fabsf(is.morning - was.morning) < 0.05f &&
                      fabsf(is.evening_share - was.evening_share) < 0.05f))
                    fail_msg("latitude %d, month %d, minute %d", latitude, month, minute);
                was = is;
            }
        }
    }
}

static void dates_and_weekdays_are_those_of_libc(void **state)
{
    (void)state;
    for (int date = -30000; date < 60000; date += 11) {
        const time_t seconds = (time_t)date * DAY_S;
        struct tm day;
        char text[32];
        int parsed;
        strftime(text, sizeof text, "%Y-%m-%d", gmtime_r(&seconds, &day));
        assert_true(calendar_parse_date(text, &parsed));
        assert_int_equal(parsed, date);
        assert_int_equal(calendar_weekday(date), (day.tm_wday + 6) % DAYS_PER_WEEK);
    }
}

static void weekdays_are_read_as_people_write_them(void **state)
{
    (void)state;
    static const char *const weekends[] = {"fri-sun",           "Friday to Sunday", "fri, sat, sun",
                                           "SU SA FR",          " fri - sun ",      "fri\u2013sun",
                                           "fri,\u00a0sat-sun,"};
    static const char *const faulty[] = {"s",       "fri-",    "-sun", "5",
                                         "fri;sat", "fridays", ",",    "mon,,tue"};
    unsigned weekdays;
    struct error error;
    for (int i = 0; i < COUNT_OF(weekends); i++) {
        assert_true(calendar_parse_weekdays(weekends[i], &weekdays, &error));
        assert_int_equal(weekdays, 0x70);
    }
    assert_true(calendar_parse_weekdays("sat-tue", &weekdays, &error));
    assert_int_equal(weekdays, 0x63);
    for (int i = 0; i < COUNT_OF(faulty); i++)
        assert_false(calendar_parse_weekdays(faulty[i], &weekdays, &error));
}

static void plain_hours_include_their_start_and_may_pass_midnight(void **state)
{
    (void)state;
    struct settings *settings = test_calloc(1, sizeof *settings);
    settings_init(settings);
    struct hop hop = {.settings = settings, .sun.path = sun_path_fixed()};
    for (int from = 0; from <= 24; from++) {
        for (int to = 0; to <= 24; to++) {
            settings->numbers[PARAM_POOL_HOUR_FROM] = (float)from;
            settings->numbers[PARAM_POOL_HOUR_TO] = (float)to;
            for (int half_hour = 0; half_hour < 48; half_hour++) {
                const bool has_begun = half_hour >= 2 * from, has_ended = half_hour >= 2 * to;
                hop.hour = (float)half_hour / 2;
                if (schedule_holds_for_pool(&hop, 0) !=
                    (from < to ? has_begun && !has_ended : has_begun || !has_ended))
                    fail_msg("%d to %d, at %g", from, to, hop.hour);
            }
            hop.hour = 24;
            if (from < 24)
                assert_int_equal(schedule_holds_for_pool(&hop, 0), to == 24 || to <= from);
        }
    }
    test_free(settings);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sky_never_jumps_and_rain_comes_from_cloud),
        cmocka_unit_test(every_seed_has_a_shower_in_its_first_hours_and_no_flood),
        cmocka_unit_test(a_month_has_fine_days_and_wet_ones),
        cmocka_unit_test(no_showers_and_no_storms_mean_none),
        cmocka_unit_test(a_seed_keeps_its_weather),
        cmocka_unit_test(the_sun_rises_and_sets_within_two_minutes_of_the_almanac),
        cmocka_unit_test(the_light_changes_smoothly_from_pole_to_pole),
        cmocka_unit_test(dates_and_weekdays_are_those_of_libc),
        cmocka_unit_test(weekdays_are_read_as_people_write_them),
        cmocka_unit_test(plain_hours_include_their_start_and_may_pass_midnight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
