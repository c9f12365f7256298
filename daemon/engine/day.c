/* The day clock: a cycle, the wall clock, or an hour set by hand. */
#include "base/numbers.h"
#include "engine/hours.h"
#include "engine/part.h"

#define SECONDS_PER_DAY 86400.0
#define CATCH_UP_HOURS_PER_S 3.0

struct day {
    enum DAY_SOURCE source; /* as last seen */
    double hour;      /* whatever the source, so that the next one goes on from the hour it finds */
    double wall_hour; /* carried on by frames between the server's readings */
    double lag_hours; /* behind the wall clock, just after a change to it */
    int64_t frame;    /* at which the hours hold */
};

/* Modulation moves the hour that is seen, and leaves the day running under it. */
static void publish(struct day *day, struct hop *hop, const struct automation *automation)
{
    const float offset = automation->offsets[PARAM_DAY_HOUR];
    if (day->source == DAY_SOURCE_WALL)
        day->hour = hour_within_a_day(day->wall_hour - day->lag_hours);
    hop->hour = (float)(offset == 0 ? day->hour : hour_within_a_day(day->hour + offset));
}

static bool create(void *self, struct hop *hop)
{
    struct day *day = self;
    day->source = settings_integer(hop->settings, PARAM_DAY_SOURCE);
    hop->hour = settings_number(hop->settings, PARAM_DAY_HOUR);
    day->hour = day->wall_hour = hop->hour;
    day->frame = hop->now;
    return true;
}

static void change_source(struct day *day, const struct hop *hop, struct automation *automation)
{
    day->source = settings_integer(hop->settings, PARAM_DAY_SOURCE);
    if (day->source == DAY_SOURCE_WALL)
        day->lag_hours = hours_between(day->hour, day->wall_hour);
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
    publish(day, hop, automation);
}

static void handle_command(void *self, struct hop *hop, const struct command *command,
                           struct outbox *outbox)
{
    struct day *day = self;
    if (command->id == COMMAND_WALL_CLOCK) {
        day->wall_hour = command->numbers[0];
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
    day->wall_hour = hour_within_a_day(day->wall_hour + seconds * (24 / SECONDS_PER_DAY));
    day->lag_hours -= CLAMP(day->lag_hours, -most_hours, most_hours);
    publish(day, hop, outbox->automation);
}

static void stream(void *self, const struct hop *hop, int64_t frame, struct outbox *outbox)
{
    (void)self;
    OUTBOX_SEND(outbox, SENT_DAY_PHASE, frame, hop->hour / 24);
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
