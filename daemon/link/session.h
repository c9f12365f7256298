/* Ableton Link, for C. Link has a clock of its own, and here every time is one of the system's
 * steady clock. Any call may wait, so none is for a real-time thread. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct link_session;

enum link_playing {
    LINK_PLAYING_UNSAID, /* nobody has pressed start or stop, or those are not shared */
    LINK_PLAYING,
    LINK_STOPPED,
};

struct link_reading {
    int peers;
    double bpm;
    double beat; /* peers agree on its place in the bar, and not on the bar */
    enum link_playing playing;
    double playing_beat; /* where the last start or stop takes effect */
};

/* Opens Link's sockets and threads. Until it finds a peer, the session runs at `bpm`. NULL on
 * failure. */
struct link_session *link_session_open(double bpm);

/* Says goodbye to the peers, and closes it all. Takes NULL. */
void link_session_close(struct link_session *session);

/* True once the last peer has left; open a new session then. Link keeps the old start or stop, and
 * if it reads a peer's last answer after its goodbye, it counts that peer for ever. */
bool link_session_is_over(const struct link_session *session);

void link_session_share_playing(struct link_session *session, bool shared);

struct link_reading link_session_read(struct link_session *session, int64_t steady_ns, int meter);

/* These change the session for every peer. A change of tempo keeps the beat at `steady_ns`. */
void link_session_set_tempo(struct link_session *session, int64_t steady_ns, double bpm);
void link_session_force_beat(struct link_session *session, int64_t steady_ns, double bpm,
                             double beat, int meter);
void link_session_set_playing(struct link_session *session, int64_t steady_ns, bool playing);

#ifdef __cplusplus
}
#endif
