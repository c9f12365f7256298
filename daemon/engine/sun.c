#include "engine/sun.h"

#include "base/numbers.h"
#include "engine/hours.h"

#define DEGREES_PER_HOUR 15.0f
/* The fixed sun is that of an equinox at this latitude. */
#define FIXED_LATITUDE_DEGREES 40.0f
/* The sun's middle is here when the air lifts its rim to the horizon. */
#define RISING_DEGREES (-0.833f)
/* The elevation that an hour of the fixed day stands for, above the horizon and below it. */
#define DAY_DEGREES_PER_HOUR 9.0f
#define NIGHT_DEGREES_PER_HOUR 7.0f
#define TWILIGHT_HOURS 1.5f
/* Morning turns to evening within this many hours of noon, and back round midnight. */
#define TURN_HOURS 1.5f

enum { DATE_OF_2000 = 10957 };

/* The sun among the stars, in radians. */
struct orbit {
    double mean_longitude, right_ascension, declination;
};

/* The almanacs' short series, at noon in Greenwich. */
static struct orbit orbit_on(int date)
{
    const double days = date - DATE_OF_2000, radians = M_PI / 180;
    const double mean_longitude = (280.460 + 0.9856474 * days) * radians;
    const double anomaly = (357.528 + 0.9856003 * days) * radians;
    const double longitude =
        mean_longitude + (1.915 * sin(anomaly) + 0.020 * sin(2 * anomaly)) * radians;
    const double tilt = 23.437 * radians;
    return (struct orbit){.mean_longitude = mean_longitude,
                          .right_ascension = atan2(cos(tilt) * sin(longitude), cos(longitude)),
                          .declination = asin(sin(tilt) * sin(longitude))};
}

struct sun_path sun_path_fixed(void)
{
    return (struct sun_path){.source = DAY_SUN_SOURCE_FIXED,
                             .latitude_sine = sinf(FIXED_LATITUDE_DEGREES * RADIANS_PER_DEGREE),
                             .latitude_cosine = cosf(FIXED_LATITUDE_DEGREES * RADIANS_PER_DEGREE),
                             .declination_cosine = 1,
                             .noon_hour = 12,
                             .half_day_hours = 6};
}

struct sun_path sun_path_at(float latitude_degrees, int date)
{
    const double declination = orbit_on(date).declination;
    struct sun_path path = {.source = DAY_SUN_SOURCE_PLACE,
                            .latitude_sine = sinf(latitude_degrees * RADIANS_PER_DEGREE),
                            .latitude_cosine = cosf(latitude_degrees * RADIANS_PER_DEGREE),
                            .declination_sine = (float)sin(declination),
                            .declination_cosine = (float)cos(declination),
                            .noon_hour = 12};
    const float swing = MAX(path.latitude_cosine * path.declination_cosine, 1e-6f);
    const float rising_cosine =
        (sinf(RISING_DEGREES * RADIANS_PER_DEGREE) - path.latitude_sine * path.declination_sine) /
        swing;
    path.half_day_hours = (float)(acos(CLAMP(rising_cosine, -1.0, 1.0)) * 12 / M_PI);
    return path;
}

float sun_noon_hour(float longitude_degrees, float utc_offset_hours, int date)
{
    const struct orbit orbit = orbit_on(date);
    const double late_hours = (orbit.right_ascension - orbit.mean_longitude) * 12 / M_PI;
    return (float)hour_within_a_day(12 + late_hours + utc_offset_hours -
                                    longitude_degrees / DEGREES_PER_HOUR);
}

static float elevation_degrees(const struct sun_path *path, float hour_angle)
{
    const float sine = path->latitude_sine * path->declination_sine +
                       path->latitude_cosine * path->declination_cosine * cosf(hour_angle);
    return asinf(CLAMP(sine, -1.0f, 1.0f)) / RADIANS_PER_DEGREE;
}

struct sun_place sun_place_at(const struct sun_path *path, float hour)
{
    const float hour_angle = (hour - path->noon_hour) * DEGREES_PER_HOUR * RADIANS_PER_DEGREE;
    const float west = path->declination_cosine * sinf(hour_angle);
    const float south = path->declination_cosine * path->latitude_sine * cosf(hour_angle) -
                        path->declination_sine * path->latitude_cosine;
    return (struct sun_place){.azimuth_degrees = 180 + atan2f(west, south) / RADIANS_PER_DEGREE,
                              .elevation_degrees = elevation_degrees(path, hour_angle)};
}

/* The sun's height tells the light, so a polar noon is a twilight and a midnight sun a sunset. A
 * sun that has been up for hours makes it day, however low it stays. */
struct fixed_hours sun_fixed_hours(const struct sun_path *path, float hour)
{
    if (path->source == DAY_SUN_SOURCE_FIXED)
        return (struct fixed_hours){.morning = hour, .evening = hour};
    const float past_noon = (float)hours_between(path->noon_hour, hour);
    const float up_degrees =
        elevation_degrees(path, past_noon * DEGREES_PER_HOUR * RADIANS_PER_DEGREE) - RISING_DEGREES;
    float up_hours = up_degrees / NIGHT_DEGREES_PER_HOUR;
    if (up_degrees > 0)
        up_hours = MAX(up_degrees / DAY_DEGREES_PER_HOUR, path->half_day_hours - fabsf(past_noon));
    up_hours = CLAMP(up_hours, -6.0f, 6.0f);
    const float past_turn = copysignf(MIN(fabsf(past_noon), 12 - fabsf(past_noon)), past_noon);
    return (struct fixed_hours){.morning = 6 + up_hours,
                                .evening = 18 - up_hours,
                                .evening_share = smoothstep(0.5f + past_turn / (2 * TURN_HOURS))};
}

float sun_night(const struct fixed_hours *hours)
{
    return smoothstep((fabsf(hours->morning - 12) - 6) / TWILIGHT_HOURS);
}
