#include "jack/timebase.h"

#include "base/numbers.h"

enum { TICKS_PER_BEAT = 1920, BARS_MAX = 1 << 24 };

void timebase_drive(struct timebase *timebase, jack_client_t *jack, const struct steady_grid *grid)
{
    const bool leads = grid->running && grid->leads_transport;
    if (!leads && !timebase->was_leading)
        return;
    const bool is_stopped = jack_transport_query(jack, NULL) == JackTransportStopped;
    if (!timebase->was_leading) {
        *timebase = (struct timebase){.started_transport = is_stopped};
        if (is_stopped)
            jack_transport_start(jack);
    } else if (!is_stopped) {
        timebase->saw_it_roll = true;
    } else if (timebase->saw_it_roll) {
        timebase->started_transport = false;
    }
    if (!leads && timebase->started_transport)
        jack_transport_stop(jack);
    timebase->was_leading = leads;
}

void timebase_fill(jack_position_t *position, const struct steady_grid *grid, int64_t frame)
{
    position->valid = 0;
    if (!grid->leads_transport || grid->beat_frames <= 0)
        return;
    const double beats = MAX(steady_grid_beats_at(grid, frame), 0);
    const int64_t ticks = (int64_t)(beats * TICKS_PER_BEAT);
    const int64_t beat = ticks / TICKS_PER_BEAT, bar = beat / grid->meter % BARS_MAX;
    position->valid = JackPositionBBT;
    position->bar = (int32_t)bar + 1;
    position->beat = (int32_t)(beat % grid->meter) + 1;
    position->tick = (int32_t)(ticks % TICKS_PER_BEAT);
    position->bar_start_tick = (double)bar * grid->meter * TICKS_PER_BEAT;
    position->beats_per_bar = (float)grid->meter;
    position->beat_type = (float)grid->beat_type;
    position->ticks_per_beat = TICKS_PER_BEAT;
    position->beats_per_minute = steady_grid_bpm(grid);
}
