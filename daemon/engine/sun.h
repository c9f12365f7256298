/* Where the sun is, and what time of day that makes it. Pure arithmetic. */
#pragma once

#include "schema/choices.h"

/* The sun's way across the sky on one day. Hours are on the day's own clock. */
struct sun_path {
    enum DAY_SUN_SOURCE source;
    float latitude_sine, latitude_cosine, declination_sine, declination_cosine;
    float noon_hour;
    float half_day_hours; /* from sunrise to noon: 0 in a polar night, and 12 in a polar day */
};

/* Colours and birds have timetables for the fixed day, whose sun is up from 6:00 to 18:00. Under
 * any other sun the light is a blend of a morning hour and an evening hour of that day. */
struct fixed_hours {
    float morning, evening;
    float evening_share;
};

struct sun_place {
    float azimuth_degrees, elevation_degrees;
};

struct sun_path sun_path_fixed(void);

/* In solar time, with noon at 12. The date is as in schema/calendar.h. */
struct sun_path sun_path_at(float latitude_degrees, int date);

/* The hour of that day's noon on a clock in a time zone. */
float sun_noon_hour(float longitude_degrees, float utc_offset_hours, int date);

struct sun_place sun_place_at(const struct sun_path *path, float hour);
struct fixed_hours sun_fixed_hours(const struct sun_path *path, float hour);

/* 0 while the sun is up, and 1 once the twilight is over. */
float sun_night(const struct fixed_hours *hours);
