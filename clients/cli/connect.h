/* Finds the daemon that the command line or the environment names. */
#pragma once

#include "cli/usage.h"
#include "net/daemon_client.h"

bool connect_resolve(const char *host_and_port, struct peer *peer, struct error *error);

/* Opens the client, named as the user named the daemon, and sends nothing. */
bool connect_open(struct daemon_client *client, const struct invocation *invocation,
                  struct error *error);
/* The same, and then pings until the daemon answers or --timeout is over. */
bool connect_and_ping(struct daemon_client *client, const struct invocation *invocation,
                      struct error *error);

/* Says that no answer came, and what to try; returns false. */
bool connect_explain_silence(const struct daemon_client *client, struct error *error);
