#include "link/link_thread.h"

#ifdef HAVE_LINK

#include <math.h>
#include <unistd.h>

#include "base/log.h"
#include "base/monotonic.h"
#include "link/follower.h"
#include "link/leader.h"
#include "messages/latency.h"

enum { TURN_US = 10000 };

/* What lasts while the role does. */
struct stint {
    enum link_role role;
    struct link_follower follower;
    struct link_leader leader;
};

/* False while the time line stands still, as when JACK is away or late. */
static bool find_frame(const struct link_thread *link_thread, int rate_hz, int64_t now_ns,
                       int64_t *frame)
{
    const struct timeline *timeline = link_thread->ends.timeline;
    if (!rate_hz)
        return false;
    *frame = llround((double)(now_ns - timeline->origin_ns) * 1e-9 * rate_hz);
    const double played_frames = (double)timeline->played_ns * 1e-9 * rate_hz;
    return (double)*frame <= played_frames + link_thread->ends.live_stats->period_frames;
}

static void take_turn(struct link_thread *link_thread, struct link_session *session,
                      struct stint *stint, const struct steady_grid *grid)
{
    const int64_t now_ns = monotonic_ns();
    const int meter = link_thread->meter, playback_frames = link_thread->playback_frames;
    int64_t frame;
    link_session_share_playing(session, link_thread->shares_playing);
    link_thread->ends.live_stats->link_peers = link_session_read(session, now_ns, meter).peers;
    if (!find_frame(link_thread, grid->rate_hz, now_ns, &frame))
        return;
    if (stint->role == LINK_FOLLOWS) {
        const int64_t heard_ns = now_ns + (int64_t)playback_frames * 1000000000 / grid->rate_hz;
        const struct link_reading reading = link_session_read(session, heard_ns, meter);
        const struct clock_report report = link_follow(&stint->follower, &reading, meter, frame);
        ring_push(link_thread->ends.reports, &report);
    } else if (grid->leads_link) {
        link_lead(&stint->leader, session, grid, frame - playback_frames, now_ns);
    }
}

/* Until Link is no longer wanted or the session is over. A change of role keeps the session, so
 * that no peer sees us go. */
static void stay_in(struct link_thread *link_thread, struct link_session *session)
{
    struct steady_grid grid = {0};
    struct stint stint = {0};
    for (enum link_role role; (role = link_thread->role) != LINK_OFF; usleep(TURN_US)) {
        if (link_session_is_over(session))
            break;
        if (role != stint.role)
            stint = (struct stint){.role = role};
        steady_board_read(link_thread->ends.steady_board, &grid);
        take_turn(link_thread, session, &stint, &grid);
    }
}

/* Until Link is no longer wanted. Each session starts at the tempo that the last one had. */
static void take_part(struct link_thread *link_thread)
{
    struct steady_grid grid = {0};
    steady_board_read(link_thread->ends.steady_board, &grid);
    double bpm = grid.beat_frames > 0 ? steady_grid_bpm(&grid) : link_thread->bpm;
    while (link_thread->role != LINK_OFF) {
        struct link_session *session = link_session_open(bpm);
        if (!session) {
            log_print(LOG_LEVEL_WARNING, "Ableton Link cannot start, for lack of memory, threads "
                                         "or open files; switch it off and on to try again");
            return;
        }
        stay_in(link_thread, session);
        bpm = link_session_read(session, monotonic_ns(), link_thread->meter).bpm;
        link_session_close(session);
        link_thread->ends.live_stats->link_peers = 0;
    }
}

static void *run(void *context)
{
    struct link_thread *link_thread = context;
    while (!link_thread->stopping) {
        sem_wait(&link_thread->wake);
        take_part(link_thread);
    }
    return NULL;
}

bool link_thread_start(struct link_thread *link_thread, struct link_thread_ends ends)
{
    link_thread->ends = ends;
    sem_init(&link_thread->wake, 0, 0);
    link_thread->started = pthread_create(&link_thread->thread, NULL, run, link_thread) == 0;
    if (link_thread->started)
        pthread_setname_np(link_thread->thread, "link");
    return link_thread->started;
}

void link_thread_stop(struct link_thread *link_thread)
{
    if (!link_thread->started)
        return;
    link_thread->stopping = true;
    link_thread->role = LINK_OFF;
    sem_post(&link_thread->wake);
    pthread_join(link_thread->thread, NULL);
    sem_destroy(&link_thread->wake);
}

static enum link_role role_of(const struct settings *settings)
{
    if (settings_integer(settings, PARAM_CLOCK_SOURCE) == CLOCK_SOURCE_LINK)
        return LINK_FOLLOWS;
    return settings_integer(settings, PARAM_CLOCK_SEND_LINK) ? LINK_LEADS : LINK_OFF;
}

void link_thread_follow_settings(struct link_thread *link_thread, const struct settings *settings)
{
    const int role = role_of(settings);
    if (role != LINK_OFF) {
        const int meter = settings_integer(settings, PARAM_CLOCK_METER);
        link_thread->meter = meter ? meter : 4;
        link_thread->bpm = settings_number(settings, PARAM_CLOCK_BPM);
        link_thread->shares_playing = settings_integer(settings, PARAM_CLOCK_LINK_START_STOP);
        link_thread->playback_frames =
            latency_in_force(link_thread->ends.live_stats, settings).playback_frames;
    }
    if (atomic_exchange(&link_thread->role, role) != role)
        sem_post(&link_thread->wake);
}

#else

bool link_thread_start(struct link_thread *link_thread, struct link_thread_ends ends)
{
    (void)link_thread;
    (void)ends;
    return true;
}

void link_thread_stop(struct link_thread *link_thread)
{
    (void)link_thread;
}

void link_thread_follow_settings(struct link_thread *link_thread, const struct settings *settings)
{
    (void)link_thread;
    (void)settings;
}

#endif
