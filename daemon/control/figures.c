#include "control/figures.h"

#include <string.h>

#include "base/numbers.h"

#define SILENT_DB (-120.0f)

int figures_drops(const struct server *server, struct drop_count drops[DROP_KINDS_MAX])
{
    const struct drop_count all[] = {
        {"input", server->live_stats.input_drops},
        {"commands", ring_drops(server->commands)},
        {"events",
         ring_drops(server->engine.events) + schedule_event_drops(server->router.schedule)},
        {"cues", ring_drops(server->engine.cues)},
        {"midi", server->live_stats.midi_drops + ring_drops(server->midi)},
        {"voices", server->engine_stats.voices_dropped},
        {"spawns", server->engine_stats.spawns_skipped},
        {"replies", server->replies.drops},
        {"log", server->log_writer ? log_writer_drops(server->log_writer) : 0},
        {"streams", server->engine_stats.streams_dropped + router_stream_drops(&server->router)},
    };
    _Static_assert(sizeof all <= DROP_KINDS_MAX * sizeof *all, "every kind has room");
    memcpy(drops, all, sizeof all);
    return COUNT_OF(all);
}

/* The upper edge of the bin below which that share of all callbacks lies. */
float figures_load_percent(const struct server *server, double share)
{
    uint64_t counts[LOAD_BINS], total = 0, below = 0;
    for (int bin = 0; bin < LOAD_BINS; bin++) {
        counts[bin] = server->live_stats.load_counts[bin];
        total += counts[bin];
    }
    for (int bin = 0; total && bin < LOAD_BINS; bin++) {
        below += counts[bin];
        if ((double)below >= share * (double)total)
            return 100 * exp2f((float)(bin + 1) / LOAD_BINS_PER_OCTAVE - LOAD_OCTAVES_BELOW_FULL);
    }
    return 0;
}

float figures_output_db(const struct server *server, int channel)
{
    const float power = server->live_stats.output_powers[channel];
    if (server->live_stats.state != JACK_RUNNING || power <= 0)
        return SILENT_DB;
    return fmaxf(10 * log10f(power), SILENT_DB);
}

double figures_silent_s(const struct server *server)
{
    const double sounded_s = (double)server->live_stats.sounded_ns * 1e-9;
    return fmax(server->time.steady_s - fmax(sounded_s, server->started_s), 0);
}
