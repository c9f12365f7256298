/* The day clock: a cycle, the wall clock, or an hour set by hand. Also the date and the sun. */
#include "base/numbers.h"
#include "engine/hours.h"
#include "engine/part.h"
#include "schema/calendar.h"

#define SECONDS_PER_DAY 86400.0
#define CATCH_UP_HOURS_PER_S 3.0

struct day {
    enum DAY_SOURCE source; /* as last seen */
    double hour;      /* whatever the source, so that the next one goes on from the hour it finds */
    double wall_hour; /* carried on by frames between the server's readings */
    double lag_hours; /* behind the wall clock, just after a change to it */
    int64_t frame;    /* at which the hours hold */
    int wall_date;
    float wall_utc_offset_hours;
};

static double shifted_wall_hour(const struct day *day, const struct hop *hop)
{
    return day->wall_hour + settings_number(hop->settings, PARAM_DAY_SHIFT);
}

static void follow_date(const struct day *day, struct hop *hop)
{
    const struct settings *settings = hop->settings;
    int date;
    if (!calendar_parse_date(settings_text(settings, PARAM_DAY_DATE), &date))
        date = day->wall_date;
    hop->calendar.date = date;
    if (settings_integer(settings, PARAM_DAY_SUN_SOURCE) == DAY_SUN_SOURCE_FIXED) {
        hop->sun.path = sun_path_fixed();
        return;
    }
    hop->sun.path = sun_path_at(settings_number(settings, PARAM_DAY_LATITUDE), date);
    const float longitude = settings_number(settings, PARAM_DAY_LONGITUDE);
    const float offset = settings_number(settings, PARAM_DAY_UTC_OFFSET);
    if (longitude >= -180)
        hop->sun.path.noon_hour =
            sun_noon_hour(longitude, offset >= -12 ? offset : day->wall_utc_offset_hours, date);
}

/* Modulation moves the hour that is seen, and leaves the day running under it. */
static void publish(struct day *day, struct hop *hop, const struct automation *automation)
{
    const float offset = automation->offsets[PARAM_DAY_HOUR];
    if (day->source == DAY_SOURCE_WALL)
        day->hour = hour_within_a_day(shifted_wall_hour(day, hop) - day->lag_hours);
    hop->hour = (float)(offset == 0 ? day->hour : hour_within_a_day(day->hour + offset));
    hop->calendar.wall_hour = day->wall_hour;
    hop->sun.fixed_hours = sun_fixed_hours(&hop->sun.path, hop->hour);
}

static bool create(void *self, struct hop *hop)
{
    struct day *day = self;
    day->source = settings_integer(hop->settings, PARAM_DAY_SOURCE);
    hop->hour = settings_number(hop->settings, PARAM_DAY_HOUR);
    day->hour = day->wall_hour = hop->hour;
    day->frame = hop->now;
    hop->calendar.wall_hour = day->wall_hour;
    follow_date(day, hop);
    hop->sun.fixed_hours = sun_fixed_hours(&hop->sun.path, hop->hour);
    return true;
}

static void change_source(struct day *day, const struct hop *hop, struct automation *automation)
{
    day->source = settings_integer(hop->settings, PARAM_DAY_SOURCE);
    if (day->source == DAY_SOURCE_WALL)
        day->lag_hours = hours_between(day->hour, shifted_wall_hour(day, hop));
    if (day->source == DAY_SOURCE_MANUAL && !glides_has(&automation->glides, PARAM_DAY_HOUR)) {
        day->hour = (float)day->hour; /* no finer than the parameter, which is what is saved */
        automation_set_number(automation, hop->now, PARAM_DAY_HOUR, (float)day->hour);
    }
}

static void refresh(void *self, struct hop *hop, struct outbox *outbox)
{
    struct day *day = self;
    struct automation *automation = outbox->automation;
    if (automation->hour_is_set)
        day->hour = automation_value(automation, PARAM_DAY_HOUR);
    if (settings_integer(hop->settings, PARAM_DAY_SOURCE) != (int)day->source)
        change_source(day, hop, automation);
    automation->hour_is_set = false;
    follow_date(day, hop);
    publish(day, hop, automation);
}

static void handle_command(void *self, struct hop *hop, const struct command *command,
                           struct outbox *outbox)
{
    struct day *day = self;
    if (command->id == COMMAND_WALL_CLOCK) {
        day->wall_hour = command->numbers[0];
        day->wall_date = (int)command->numbers[1];
        day->wall_utc_offset_hours = (float)command->numbers[2];
        follow_date(day, hop);
        publish(day, hop, outbox->automation);
    } else if (command->id == COMMAND_DAY_JUMP) {
        automation_set_number(outbox->automation, hop->now, PARAM_DAY_HOUR,
                              (float)command->numbers[0]);
        refresh(day, hop, outbox);
    }
}

static void step(void *self, struct hop *hop, struct outbox *outbox)
{
    struct day *day = self;
    const double seconds = (double)(hop->now - day->frame) / hop->rate_hz;
    const double length_s = settings_number(hop->settings, PARAM_DAY_LENGTH);
    const double most_hours = seconds * CATCH_UP_HOURS_PER_S;
    day->frame = hop->now;
    if (day->source == DAY_SOURCE_CYCLE)
        day->hour = hour_within_a_day(day->hour + seconds * 24 / length_s);
    day->wall_hour += seconds * (24 / SECONDS_PER_DAY);
    if (day->wall_hour >= 24) {
        day->wall_hour -= 24;
        day->wall_date++;
        follow_date(day, hop);
    }
    day->lag_hours -= CLAMP(day->lag_hours, -most_hours, most_hours);
    publish(day, hop, outbox->automation);
}

static void stream(void *self, const struct hop *hop, int64_t frame, struct outbox *outbox)
{
    (void)self;
    OUTBOX_SEND(outbox, SENT_DAY_PHASE, frame, hop->hour / 24);
    OUTBOX_SEND(outbox, SENT_DAY_NIGHT, frame, sun_night(&hop->sun.fixed_hours));
    if (outbox_wants(outbox, SENT_DAY_SUN)) {
        const struct sun_place sun = sun_place_at(&hop->sun.path, hop->hour);
        OUTBOX_SEND(outbox, SENT_DAY_SUN, frame, sun.azimuth_degrees, sun.elevation_degrees);
    }
}

static void save(const void *self, const struct hop *hop, struct archive *archive)
{
    (void)hop;
    const struct day *day = self;
    archive_begin(archive, "day");
    archive_put_number(archive, day->hour);
    archive_put_number(archive, day->lag_hours);
}

static void load(void *self, struct hop *hop, const struct archive *archive, struct outbox *outbox)
{
    struct day *day = self;
    struct record record = {archive};
    record_next(&record, "day");
    day->hour = automation_value(outbox->automation, PARAM_DAY_HOUR);
    if (day->source != DAY_SOURCE_MANUAL)
        day->hour = record_number(&record, 0, 24, day->hour);
    day->lag_hours = day->source == DAY_SOURCE_WALL ? record_number(&record, -12, 12, 0) : 0;
    publish(day, hop, outbox->automation);
}

const struct part day_part = {.bytes = sizeof(struct day),
                              .create = create,
                              .refresh_on = {"/day"},
                              .refresh = refresh,
                              .handle_command = handle_command,
                              .step = step,
                              .stream = stream,
                              .save = save,
                              .load = load};
