/* Answers to whoever sent a message, and the limits that keep a flood of refusals from filling the
 * journal and other clients' sockets. The script is answered in the log. Main thread. */
#pragma once

#include "send/router.h"

/* Starts zeroed but for the router, whose socket, log and time it uses. */
struct replies {
    struct router *router;
    uint64_t drops;                /* datagrams that the socket would not take */
    uint64_t refusals;             /* of messages, and of packets from hosts that are not allowed */
    uint64_t refusals_not_printed; /* since the last that was */
    struct token_bucket printed_refusals, shared_fails, explanations;
};

/* To that peer alone. PEER_NOBODY is sent nothing. */
void replies_send(struct replies *replies, const struct peer *peer, const struct message *message);
void replies_send_event(struct replies *replies, const struct peer *peer,
                        const struct event *event);
void replies_send_packet(struct replies *replies, const struct peer *peer,
                         const struct packet *packet);

/* A /done or /fail: to the peer, and to the log and the other destinations on the peer's host. */
void replies_send_verdict(struct replies *replies, const struct peer *peer,
                          const struct event *event);

void replies_done(struct replies *replies, const struct peer *peer, const char *address);

/* Sends /fail, and notes the refusal. */
void replies_fail(struct replies *replies, const struct peer *peer, const char *address,
                  const char *reason);

/* Only counts a refusal, and at a limited rate writes it to standard error. */
void replies_note_refusal(struct replies *replies, const struct peer *peer, const char *address,
                          const char *reason);

/* Whether there is time to search for what an unknown address may have meant. */
bool replies_may_explain(struct replies *replies);
