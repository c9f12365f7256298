#include "control/terrain_queries.h"

#include <stdlib.h>

#include "control/server.h"
#include "net/udp.h"

struct inquiry {
    struct job job;
    struct server *server;
    struct command command;
    struct survey survey;
    bool answered, failed;
    struct error error;
    struct packet_list packet_list;
    int next_packet;
    struct token_bucket pace;
};

static void answer(struct job *job)
{
    struct inquiry *inquiry = (struct inquiry *)job;
    error_set(&inquiry->error, "out of memory");
    inquiry->failed = !survey_answer(&inquiry->survey, &inquiry->command, packet_list_add,
                                     &inquiry->packet_list, &inquiry->error) ||
                      inquiry->packet_list.incomplete;
}

static void finish(struct job *job)
{
    struct inquiry *inquiry = (struct inquiry *)job;
    inquiry->answered = true;
    if (!inquiry->failed)
        return;
    packet_list_clear(&inquiry->packet_list);
    server_fail(inquiry->server, &inquiry->command.peer, command_rows[inquiry->command.id].address,
                inquiry->error.text);
}

void terrain_queries_ask(struct server *server, const struct command *command)
{
    struct terrain_queries *terrain_queries = &server->terrain_queries;
    struct inquiry *inquiry =
        terrain_queries->count < TERRAIN_QUERIES_MAX ? calloc(1, sizeof *inquiry) : NULL;
    if (inquiry)
        *inquiry = (struct inquiry){{answer, finish},
                                    server,
                                    *command,
                                    *mesh_sender_survey(&server->mesh_sender, &server->settings)};
    if (inquiry && worker_submit(server->terrain_worker, &inquiry->job)) {
        terrain_queries->inquiries[terrain_queries->count++] = inquiry;
        return;
    }
    free(inquiry);
    server_fail(server, &command->peer, command_rows[command->id].address,
                "too many questions are waiting; ask again when some have been answered");
}

static void release(struct inquiry *inquiry)
{
    packet_list_clear(&inquiry->packet_list);
    free(inquiry);
}

static void reply_to_script(void *context, const struct message *message)
{
    router_reply(context, &(struct peer){.kind = PEER_SCRIPT}, message);
}

/* True when all of it has gone. */
static bool send_answer(struct inquiry *inquiry, struct router *router)
{
    const struct peer *peer = &inquiry->command.peer;
    for (; inquiry->next_packet < inquiry->packet_list.count; inquiry->next_packet++) {
        const struct packet *packet = &inquiry->packet_list.packets[inquiry->next_packet];
        if (peer->kind == PEER_SCRIPT)
            osc_decode(packet->bytes, packet->size, reply_to_script, NULL, router);
        else if (router_may_trickle(router, &inquiry->pace))
            router->reply_drops += !udp_send(router->socket, peer, packet->bytes, packet->size);
        else
            return false;
    }
    return true;
}

/* The index of a peer's first inquiry from `from` on, or `until`. */
static int next_of_peer(const struct terrain_queries *terrain_queries, int from, int until,
                        const struct peer *peer)
{
    while (from < until && !peer_same(&terrain_queries->inquiries[from]->command.peer, peer))
        from++;
    return from;
}

/* A peer's answers go one after another, and each takes over the pace of the one before. */
bool terrain_queries_send(struct terrain_queries *terrain_queries, struct router *router)
{
    bool more = false;
    int kept = 0;
    for (int i = 0; i < terrain_queries->count; i++) {
        struct inquiry *inquiry = terrain_queries->inquiries[i];
        const struct peer *peer = &inquiry->command.peer;
        if (inquiry->answered && next_of_peer(terrain_queries, 0, kept, peer) == kept &&
            send_answer(inquiry, router)) {
            const int next = next_of_peer(terrain_queries, i + 1, terrain_queries->count, peer);
            if (next < terrain_queries->count)
                terrain_queries->inquiries[next]->pace = inquiry->pace;
            release(inquiry);
        } else {
            more |= inquiry->answered;
            terrain_queries->inquiries[kept++] = inquiry;
        }
    }
    terrain_queries->count = kept;
    return more;
}

void terrain_queries_clear(struct terrain_queries *terrain_queries)
{
    while (terrain_queries->count)
        release(terrain_queries->inquiries[--terrain_queries->count]);
}
