/* Figures that both /status and the warnings work out from the server. Main thread. */
#pragma once

#include "control/server.h"

struct drop_count {
    const char *what;
    uint64_t count;
};

/* Fills in a count for each kind of thing that a limit drops, and returns how many kinds. */
int figures_drops(const struct server *server, struct drop_count drops[DROP_KINDS_MAX]);

/* The time that this share of all JACK's callbacks stayed under, as a percentage of the period. */
float figures_load_percent(const struct server *server, double share);

/* An output's RMS level over the last seconds, in dBFS. Channels count from 0. */
float figures_output_db(const struct server *server, int channel);

/* For how long no output has sounded. */
double figures_silent_s(const struct server *server);
