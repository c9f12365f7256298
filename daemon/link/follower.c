#include "link/follower.h"

#include "base/numbers.h"
#include "schema/settings.h"

/* A start so little after a bar line was meant for that line. */
static const double START_SLACK_BEATS = 0.01;
/* The clock plays a beat that has only just passed. So before a start it is told to run once the
 * beat before the downbeat is this old. */
static const double UPBEAT_PAST_S = 0.1;

/* A start takes effect at the next bar line, and the bars are counted from there. */
static void follow_start(struct link_follower *follower, const struct link_reading *reading,
                         int meter)
{
    const double bar = ceil((reading->playing_beat - START_SLACK_BEATS) / meter);
    const double past_beats = MIN(UPBEAT_PAST_S * reading->bpm / 60, 1);
    if (reading->beat < bar * meter - 1 + past_beats)
        return;
    follower->is_running = true;
    follower->first_bar = bar;
}

struct clock_report link_follow(struct link_follower *follower, const struct link_reading *reading,
                                int meter, int64_t frame)
{
    struct clock_report report = {.source = CLOCK_SOURCE_LINK, .frame = frame};
    if (!reading->peers) {
        *follower = (struct link_follower){0};
        report.state = CLOCK_ABSENT;
        return report;
    }
    switch (reading->playing) {
    case LINK_PLAYING_UNSAID:
        follower->is_running = true;
        follower->first_bar = MIN(follower->first_bar, floor(reading->beat / meter));
        break;
    case LINK_PLAYING:
        follow_start(follower, reading, meter);
        break;
    case LINK_STOPPED:
        if (reading->beat >= reading->playing_beat)
            follower->is_running = false;
        break;
    }
    report.state = follower->is_running ? CLOCK_RUNNING : CLOCK_STOPPED;
    report.beats = reading->beat - follower->first_bar * meter;
    report.bpm = reading->bpm;
    return report;
}
