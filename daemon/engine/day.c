/* The day clock: a cycle, the wall clock, or an hour set by hand. */
#include "base/numbers.h"
#include "engine/part.h"

#define SECONDS_PER_DAY 86400.0

struct day {
    double hour;      /* whatever the source, so that a cycle goes on from the hour that it finds */
    double wall_hour; /* carried on by frames between the server's readings */
    float set_hour;   /* /day/hour as last seen */
    int64_t frame;    /* at which both hours hold */
};

static double within_a_day(double hour)
{
    return hour < 24 ? hour : fmod(hour, 24);
}

static void publish(struct day *day, struct hop *hop)
{
    const int source = settings_integer(hop->settings, PARAM_DAY_SOURCE);
    if (source == DAY_SOURCE_WALL)
        day->hour = day->wall_hour;
    else if (source == DAY_SOURCE_MANUAL)
        day->hour = day->set_hour;
    hop->hour = (float)day->hour;
}

static bool create(void *self, struct hop *hop)
{
    struct day *day = self;
    day->set_hour = settings_number(hop->settings, PARAM_DAY_HOUR);
    day->hour = day->wall_hour = day->set_hour;
    day->frame = hop->now;
    publish(day, hop);
    return true;
}

static void refresh(void *self, struct hop *hop, struct outbox *outbox)
{
    (void)outbox;
    struct day *day = self;
    const float set_hour = settings_number(hop->settings, PARAM_DAY_HOUR);
    if (set_hour != day->set_hour)
        day->hour = day->set_hour = set_hour;
    publish(day, hop);
}

static void handle_command(void *self, struct hop *hop, const struct command *command,
                           struct outbox *outbox)
{
    struct day *day = self;
    if (command->id == COMMAND_WALL_CLOCK) {
        day->wall_hour = command->numbers[0];
        publish(day, hop);
    } else if (command->id == COMMAND_DAY_JUMP) {
        day->hour = day->set_hour = (float)command->numbers[0];
        automation_set_number(outbox->automation, hop->now, PARAM_DAY_HOUR, day->set_hour);
        publish(day, hop);
    }
}

static void step(void *self, struct hop *hop, struct outbox *outbox)
{
    (void)outbox;
    struct day *day = self;
    const double seconds = (double)(hop->now - day->frame) / hop->rate_hz;
    const double length_s = settings_number(hop->settings, PARAM_DAY_LENGTH);
    day->frame = hop->now;
    day->hour = within_a_day(day->hour + seconds * 24 / length_s);
    day->wall_hour = within_a_day(day->wall_hour + seconds * (24 / SECONDS_PER_DAY));
    publish(day, hop);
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
}

static void load(void *self, struct hop *hop, const struct archive *archive, struct outbox *outbox)
{
    (void)outbox;
    struct day *day = self;
    struct record record = {archive};
    record_next(&record, "day");
    day->hour = record_number(&record, 0, 24, day->set_hour);
    publish(day, hop);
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
