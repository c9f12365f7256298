#include "link/leader.h"

#include "base/numbers.h"

static const double BPM_MIN = 20, BPM_MAX = 999; /* Link's */

/* An error beyond the first is trimmed away until it is below the second. In between times the
 * peers see the very tempo that we have. */
static const double TRIM_FROM_S = 0.001, TRIM_UNTIL_S = 0.0002;
static const double TRIM_TIME_S = 2, TRIM_MAX = 0.001, SMOOTH_S = 0.3;

/* An error that lasts and is this large, as after an xrun or on joining a session, is forced. */
static const double FAR_S = 0.01, PATIENCE_S = 0.1;

/* Shares of the tempo: the least that Link can carry, and a change that does not wait its turn. */
static const double TEMPO_GRAIN = 2e-5, TEMPO_LEAP = 0.005;
static const double TEMPO_GAP_S = 0.25;

/* What brings a tempo into Link's range: a power of two. */
static double octave_factor(double bpm)
{
    if (bpm < BPM_MIN)
        return exp2(ceil(log2(BPM_MIN / bpm)));
    if (bpm > BPM_MAX)
        return exp2(floor(log2(BPM_MAX / bpm)));
    return 1;
}

static double trim(struct link_leader *leader, double error_s, double elapsed_s)
{
    leader->error_s += MIN(elapsed_s / SMOOTH_S, 1) * (error_s - leader->error_s);
    leader->is_trimming =
        fabs(leader->error_s) > (leader->is_trimming ? TRIM_UNTIL_S : TRIM_FROM_S);
    return leader->is_trimming ? CLAMP(leader->error_s / TRIM_TIME_S, -TRIM_MAX, TRIM_MAX) : 0;
}

static void keep_time(struct link_leader *leader, struct link_session *session,
                      const struct link_reading *reading, const struct steady_grid *grid,
                      int64_t heard_frame, int64_t now_ns)
{
    const double factor = octave_factor(steady_grid_bpm(grid));
    const double bpm = factor * steady_grid_bpm(grid);
    const double beat = factor * steady_grid_beats_at(grid, heard_frame);
    const double error_s = remainder(beat - reading->beat, grid->meter) * 60 / bpm;
    const double elapsed_s = MIN((double)(now_ns - leader->looked_ns) * 1e-9, PATIENCE_S);
    const bool is_far = fabs(error_s) > FAR_S;
    const bool is_cut = !leader->is_playing || grid->cuts != leader->cuts;
    leader->astray_s = is_far ? leader->astray_s + elapsed_s : 0;
    if ((is_cut && fabs(error_s) > TRIM_FROM_S) || leader->astray_s > PATIENCE_S) {
        link_session_force_beat(session, now_ns, bpm, beat, grid->meter);
        leader->error_s = leader->astray_s = 0;
        return;
    }
    const double haste = trim(leader, is_far ? leader->error_s : error_s, elapsed_s);
    const double wanted_bpm = CLAMP(bpm * (1 + haste), BPM_MIN, BPM_MAX);
    const double change = fabs(wanted_bpm / reading->bpm - 1);
    const bool is_due = (double)(now_ns - leader->tempo_ns) * 1e-9 > TEMPO_GAP_S;
    if (change > (is_due ? TEMPO_GRAIN : TEMPO_LEAP)) {
        link_session_set_tempo(session, now_ns, wanted_bpm);
        leader->tempo_ns = now_ns;
    }
}

void link_lead(struct link_leader *leader, struct link_session *session,
               const struct steady_grid *grid, int64_t heard_frame, int64_t now_ns)
{
    if (grid->running) {
        const struct link_reading reading = link_session_read(session, now_ns, grid->meter);
        keep_time(leader, session, &reading, grid, heard_frame, now_ns);
        /* Link forgets a start that was made alone, when it joins an older session. */
        if (!leader->is_playing || (reading.peers && !leader->has_peers))
            link_session_set_playing(session, now_ns, true);
        leader->has_peers = reading.peers > 0;
    } else if (leader->is_playing) {
        link_session_set_playing(session, now_ns, false);
    }
    leader->is_playing = grid->running;
    leader->cuts = grid->cuts;
    leader->looked_ns = now_ns;
}
