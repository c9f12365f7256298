#include "engine/schedule.h"

#include "engine/hours.h"
#include "schema/calendar.h"

/* An end that the sun can bring this far before the start is still on the same day. */
#define SEASONS_HOURS 3.0f
#define LAST_MOMENT_HOUR (24 - 1e-9)

/* The choices of the four _base keys, in their order. */
enum base { BASE_MIDNIGHT, BASE_SUNRISE, BASE_SUNSET };

struct end {
    float hour;
    enum base base;
};

struct schedule {
    struct end from, to;
    bool is_by_wall;
    const char *weekdays;
};

static struct end end_in(const struct settings *settings, int hour_slot, int base_slot)
{
    struct end end = {settings_number(settings, hour_slot), settings_integer(settings, base_slot)};
    if (end.base == BASE_MIDNIGHT && end.hour < 0)
        end.hour += 24;
    if (end.base != BASE_MIDNIGHT && end.hour == 24) /* hour_to was left out */
        end.hour = 0;
    return end;
}

/* Not brought within a day, so that two ends stay in order when the sun sets after midnight. */
static float hour_of(struct end end, const struct sun_path *sun)
{
    if (end.base == BASE_SUNRISE)
        return sun->noon_hour - sun->half_day_hours + end.hour;
    if (end.base == BASE_SUNSET)
        return sun->noon_hour + sun->half_day_hours + end.hour;
    return end.hour;
}

/* The fixed sun decides, so that the season does not: from 19:00 to sunset is no time in winter,
 * rather than 21 hours. */
static bool ends_next_day(const struct schedule *schedule)
{
    if (schedule->from.base == schedule->to.base)
        return schedule->to.hour <= schedule->from.hour;
    const struct sun_path fixed = sun_path_fixed();
    return hour_of(schedule->to, &fixed) < hour_of(schedule->from, &fixed) - SEASONS_HOURS;
}

/* Hours that pass midnight belong to the day on which they began. The many days of a cycle all
 * have the present date. */
static bool is_its_weekday(const struct schedule *schedule, const struct hop *hop,
                           double open_hours)
{
    unsigned weekdays;
    struct error already_checked;
    calendar_parse_weekdays(schedule->weekdays, &weekdays, &already_checked);
    const int source = settings_integer(hop->settings, PARAM_DAY_SOURCE);
    bool began_yesterday = false;
    if (schedule->is_by_wall || source == DAY_SOURCE_WALL)
        began_yesterday = open_hours > hop->calendar.wall_hour + 1e-6;
    else if (source == DAY_SOURCE_MANUAL)
        began_yesterday = open_hours > hop->hour + 1e-6;
    const int date = began_yesterday ? hop->calendar.date - 1 : hop->calendar.date;
    return (weekdays & 1U << calendar_weekday(date)) != 0;
}

static bool holds(const struct schedule *schedule, const struct hop *hop)
{
    const double from = hour_of(schedule->from, &hop->sun.path);
    const double to = hour_of(schedule->to, &hop->sun.path);
    const double length_hours = ends_next_day(schedule) ? to + 24 - from : to - from;
    double hour = schedule->is_by_wall ? hop->calendar.wall_hour : hop->hour;
    if (hour == 24 && from != 24) /* /day/hour can be set to the end of the day. */
        hour = LAST_MOMENT_HOUR;
    const double open_hours = hour_within_a_day(hour - from);
    if (open_hours >= length_hours)
        return false;
    const bool is_all_day = from == 0 && length_hours == 24;
    return !*schedule->weekdays || is_its_weekday(schedule, hop, is_all_day ? 0 : open_hours);
}

bool schedule_holds_for_pool(const struct hop *hop, int member)
{
    const struct settings *settings = hop->settings;
    const struct schedule schedule = {
        .from = end_in(settings, PARAM_POOL_HOUR_FROM + member, PARAM_POOL_FROM_BASE + member),
        .to = end_in(settings, PARAM_POOL_HOUR_TO + member, PARAM_POOL_TO_BASE + member),
        .is_by_wall = settings_integer(settings, PARAM_POOL_CLOCK + member) == POOL_CLOCK_WALL,
        .weekdays = settings_text(settings, PARAM_POOL_WEEKDAYS + member)};
    return holds(&schedule, hop);
}

bool schedule_holds_for_scene(const struct hop *hop, int member)
{
    const struct settings *settings = hop->settings;
    const struct schedule schedule = {
        .from = end_in(settings, PARAM_SCENE_HOUR_FROM + member, PARAM_SCENE_FROM_BASE + member),
        .to = end_in(settings, PARAM_SCENE_HOUR_TO + member, PARAM_SCENE_TO_BASE + member),
        .is_by_wall = settings_integer(settings, PARAM_SCENE_CLOCK + member) == SCENE_CLOCK_WALL,
        .weekdays = settings_text(settings, PARAM_SCENE_WEEKDAYS + member)};
    return holds(&schedule, hop);
}
