/* A thread that joins a JACK server, keeps our ports connected, and joins again when the server has
 * gone. Any call into JACK can hang with a frozen server, so no other thread makes one. */
#pragma once

#include "config/config.h"
#include "jack/prepare.h"

struct client;

/* Begins to look for a server, but plays nothing before `client_start`. It keeps no pointer
 * into the settings. NULL on failure. */
struct client *client_new(const struct settings *settings);

/* The rate of a server that is already there, or 0. Waits a moment for the first try. */
int client_await_rate(struct client *client);

/* Makes the mixer, which is slow, and lets the thread go on. */
bool client_start(struct client *client, const struct client_setup *setup, struct error *error);

/* Leaves the server and frees the client, which may be NULL. False if the server is frozen: the
 * thread then still runs, and all that it uses must stay. */
bool client_free(struct client *client);

/* The rest is for the main thread. False if the thread has yet to take earlier patterns. */
bool client_set_patterns(struct client *client, const struct settings *settings);
/* Whether to be JACK's timebase master. */
void client_want_timebase(struct client *client, bool wanted);

enum jack_state client_state(const struct client *client);
const struct timeline *client_timeline(const struct client *client);

/* Without JACK the mixer stands still, and would hold on to its clips for ever. While this is
 * wanted and there is no server, the engine and the mixer are made anew, which lets go of them. */
void client_want_restart(struct client *client, bool wanted);
