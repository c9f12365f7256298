/* Turns input and commands into cues and events, a hop at a time. It reads no clock, file or
 * socket, and allocates nothing after `engine_new`. One thread at a time. */
#pragma once

#include "base/ring.h"
#include "messages/cue.h"
#include "messages/engine_config.h"
#include "messages/engine_stats.h"
#include "messages/event.h"
#include "messages/feeds.h"
#include "messages/latency.h"

/* Where the engine's results go. It is the rings' only writer. */
struct engine_outputs {
    struct ring *events; /* struct event, to the server */
    struct ring *cues;   /* struct cue, to the mixer */
    struct engine_stats *engine_stats;
};

struct engine;

/* Returns NULL when memory is short. */
struct engine *engine_new(const struct engine_config *engine_config, int rate_hz,
                          struct engine_outputs outputs);
void engine_free(struct engine *engine);

/* An engine for another rate that goes on from this one's state, at the same time in seconds.
 * Allocates; NULL when memory is short. */
struct engine *engine_at_rate(struct engine *engine, int rate_hz);

int engine_hop_frames(const struct engine *engine);
int64_t engine_now(const struct engine *engine);

/* The values as they were set, not the effective ones. */
const struct settings *engine_settings(const struct engine *engine);

/* What clients take, as of the last COMMAND_DEMAND. */
const struct demand *engine_demand(const struct engine *engine);
/* How many of the events that it has pushed were streams. */
size_t engine_streams_sent(const struct engine *engine);

/* Raises the lead above /engine/lead_ms, or lets it fall back. Returns the lead in force. */
int engine_cover_frames(struct engine *engine, int frames);

/* Between hops. A new engine has none. */
void engine_set_latency(struct engine *engine, const struct latency *latency);

/* Between hops. */
void engine_handle_command(struct engine *engine, const struct command *command);

/* Lends the next hop its frames of a named input, which may hold any bits. An input that is not fed
 * is silent for that hop. */
void engine_feed_input(struct engine *engine, int member, const float *left, const float *right);

/* Whether the next hop wants what the mixer plays during it, which `engine_feed_played` lends. */
bool engine_wants_played(const struct engine *engine);
void engine_feed_played(struct engine *engine, const struct feeds *played);

/* Takes one hop of input, which may hold any bits. */
void engine_hop(struct engine *engine, const float *left, const float *right);
