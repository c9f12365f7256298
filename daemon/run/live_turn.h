/* The main thread of a live daemon. In each turn it takes messages and sends what is due. */
#pragma once

#include "control/postponed.h"
#include "control/script_player.h"
#include "jack/client.h"
#include "link/link_thread.h"
#include "net/udp.h"
#include "run/housekeeping.h"
#include "run/priority.h"
#include "send/targets.h"

/* The wait between turns while something is owed. */
#define TRICKLE_S 0.004

struct live {
    int socket, wake, signals;
    struct second_loopback second_loopback;
    struct server *server;
    struct engine_thread *engine_thread;
    struct client *jack_client;
    struct link_thread link_thread;
    struct targets *targets;
    struct housekeeping housekeeping;
    struct script_player script_player;
    bool patterns_stale;
    struct priority priority;
    struct cpu_budget streams_budget;
    double bulk_sent_s; /* when spheres and streams last had their slice */

    double seconds;     /* the present, on the engine's time line */
    bool clock_is_held; /* JACK's next period is overdue */
    struct postponed postponed;
    struct peer sender;
    uint64_t time_tag; /* of the message being read */
    uint8_t packet[OSC_PACKET_BYTES_MAX];
};

/* Does all that can be done now, and returns for how long there is nothing more. */
double live_take_turn(struct live *live);

/* Takes a turn, and then waits until the next is due, or for a packet or a signal. */
void live_turn_and_wait(struct live *live, double longest_s);
