/* A thread that joins a JACK server, keeps our ports connected, and joins again when the server has
 * gone. Any call into JACK can hang with a frozen server, so no other thread makes one. */
#pragma once

#include "config/config.h"
#include "jack/process.h"

struct jack_link;

/* Begins to look for a server, but plays nothing before `jack_link_start`. It keeps no pointer
 * into the settings. NULL on failure. */
struct jack_link *jack_link_new(const struct settings *settings);

/* The rate of a server that is already there, or 0. Waits a moment for the first try. */
int jack_link_await_rate(struct jack_link *link);

/* What the link plays with. All of it outlives the link. */
struct jack_kit {
    const struct config *config; /* for its start-only settings */
    const char *music_path;      /* NULL to hear the ports */
    int rate_hz;                 /* the engine's, so far */
    struct engine_thread *engine_thread;
    struct ring *cues;
    struct live_stats *live_stats;
};

/* Makes the mixer, which is slow, and lets the thread go on. */
bool jack_link_start(struct jack_link *link, const struct jack_kit *kit, struct error *error);

/* Leaves the server and frees the link, which may be NULL. False if the server is frozen: the
 * thread then still runs, and all that it uses must stay. */
bool jack_link_free(struct jack_link *link);

/* The rest is for the main thread. False if the thread has yet to take earlier patterns. */
bool jack_link_set_patterns(struct jack_link *link, const struct settings *settings);
enum jack_state jack_link_state(const struct jack_link *link);
const struct timeline *jack_link_timeline(const struct jack_link *link);
