#include "link/session.h"

#include <ableton/Link.hpp>
#include <atomic>

using std::chrono::duration_cast;
using std::chrono::microseconds;
using std::chrono::nanoseconds;
using std::chrono::steady_clock;

struct link_session {
    explicit link_session(double bpm)
        : link(bpm), unsaid_time(link.captureAppSessionState().timeForIsPlaying())
    {
        link.setNumPeersCallback([this](std::size_t peers) {
            if (!peers)
                is_over = true;
        });
    }

    std::atomic<bool> is_over{false}; /* set by Link's thread, so it must outlast `link` */
    ableton::Link link;
    const microseconds unsaid_time; /* Link keeps this until somebody starts or stops */
};

/* The two clocks drift apart, so they are compared each time. Of a few tries, the quickest was
 * not interrupted. */
static microseconds link_time(const link_session *session, int64_t steady_ns)
{
    nanoseconds quickest = nanoseconds::max(), ahead{};
    for (int i = 0; i < 3; i++) {
        const auto before = steady_clock::now();
        const microseconds now = session->link.clock().micros();
        const nanoseconds taken = steady_clock::now() - before;
        if (taken < quickest) {
            quickest = taken;
            ahead = now - before.time_since_epoch();
        }
    }
    return duration_cast<microseconds>(nanoseconds(steady_ns) + ahead);
}

link_session *link_session_open(double bpm)
{
    try {
        auto *session = new link_session(bpm);
        session->link.enable(true);
        return session;
    } catch (const std::exception &) {
        return nullptr;
    }
}

void link_session_close(link_session *session)
{
    delete session;
}

bool link_session_is_over(const link_session *session)
{
    return session->is_over;
}

void link_session_share_playing(link_session *session, bool shared)
{
    session->link.enableStartStopSync(shared);
}

link_reading link_session_read(link_session *session, int64_t steady_ns, int meter)
{
    link_reading reading{};
    reading.peers = static_cast<int>(session->link.numPeers());
    const auto state = session->link.captureAppSessionState();
    reading.bpm = state.tempo();
    reading.beat = state.beatAtTime(link_time(session, steady_ns), meter);
    if (session->link.isStartStopSyncEnabled() &&
        state.timeForIsPlaying() != session->unsaid_time) {
        reading.playing = state.isPlaying() ? LINK_PLAYING : LINK_STOPPED;
        reading.playing_beat = state.beatAtTime(state.timeForIsPlaying(), meter);
    }
    return reading;
}

void link_session_set_tempo(link_session *session, int64_t steady_ns, double bpm)
{
    auto state = session->link.captureAppSessionState();
    state.setTempo(bpm, link_time(session, steady_ns));
    session->link.commitAppSessionState(state);
}

void link_session_force_beat(link_session *session, int64_t steady_ns, double bpm, double beat,
                             int meter)
{
    const microseconds time = link_time(session, steady_ns);
    auto state = session->link.captureAppSessionState();
    state.setTempo(bpm, time);
    state.forceBeatAtTime(beat, time, meter);
    session->link.commitAppSessionState(state);
}

void link_session_set_playing(link_session *session, int64_t steady_ns, bool playing)
{
    auto state = session->link.captureAppSessionState();
    state.setIsPlaying(playing, link_time(session, steady_ns));
    session->link.commitAppSessionState(state);
}
