/* Leading Link: keeps the session on the steady grid. The sound card's clock drifts against Link's,
 * and that is steered out by the tempo, since a forced beat is a jump for every peer. */
#pragma once

#include "link/session.h"
#include "messages/steady_grid.h"

/* Zeroed, it has done nothing to the session. */
struct link_leader {
    bool is_playing, has_peers, is_trimming;
    uint32_t cuts;     /* the grid's, when it was last looked at */
    double error_s;    /* how far the grid is ahead of the session, smoothed */
    double astray_s;   /* for how long that has been too far to steer for */
    int64_t looked_ns; /* the steady clock at the last call, */
    int64_t tempo_ns;  /* and at the last change of tempo */
};

/* Many times a beat. `heard_frame` is the frame that is heard at `now_ns`. */
void link_lead(struct link_leader *leader, struct link_session *session,
               const struct steady_grid *grid, int64_t heard_frame, int64_t now_ns);
