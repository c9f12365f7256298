#include "control/terrain_queries.h"

#include <stdlib.h>

#include "control/server.h"
#include "net/udp.h"

struct query {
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
    struct query *query = (struct query *)job;
    error_set(&query->error, "out of memory");
    query->failed = !survey_answer(&query->survey, &query->command, packet_list_add,
                                   &query->packet_list, &query->error) ||
                    query->packet_list.incomplete;
}

static void finish(struct job *job)
{
    struct query *query = (struct query *)job;
    query->answered = true;
    if (!query->failed)
        return;
    packet_list_clear(&query->packet_list);
    server_fail(query->server, &query->command.peer, command_rows[query->command.id].address,
                query->error.text);
}

void terrain_queries_ask(struct server *server, const struct command *command)
{
    struct terrain_queries *terrain_queries = &server->terrain_queries;
    struct query *query =
        terrain_queries->count < TERRAIN_QUERIES_MAX ? calloc(1, sizeof *query) : NULL;
    if (query)
        *query = (struct query){{answer, finish},
                                server,
                                *command,
                                *mesh_sender_survey(&server->mesh_sender, &server->settings)};
    if (query && worker_submit(server->terrain_worker, &query->job)) {
        terrain_queries->queries[terrain_queries->count++] = query;
        return;
    }
    free(query);
    server_fail(server, &command->peer, command_rows[command->id].address,
                "too many questions are waiting; ask again when some have been answered");
}

static void release(struct query *query)
{
    packet_list_clear(&query->packet_list);
    free(query);
}

static void reply_to_script(void *context, const struct message *message)
{
    router_reply(context, &(struct peer){.kind = PEER_SCRIPT}, message);
}

/* True when all of it has gone. */
static bool send_answer(struct query *query, struct router *router)
{
    const struct peer *peer = &query->command.peer;
    for (; query->next_packet < query->packet_list.count; query->next_packet++) {
        const struct packet *packet = &query->packet_list.packets[query->next_packet];
        if (peer->kind == PEER_SCRIPT)
            osc_decode(packet->bytes, packet->size, reply_to_script, NULL, router);
        else if (router_may_trickle(router, &query->pace))
            router->reply_drops += !udp_send(router->socket, peer, packet->bytes, packet->size);
        else
            return false;
    }
    return true;
}

/* The index of a peer's first query from `from` on, or `until`. */
static int next_of_peer(const struct terrain_queries *terrain_queries, int from, int until,
                        const struct peer *peer)
{
    while (from < until && !peer_same(&terrain_queries->queries[from]->command.peer, peer))
        from++;
    return from;
}

/* A peer's answers go one after another, and each takes over the pace of the one before. */
bool terrain_queries_send(struct terrain_queries *terrain_queries, struct router *router)
{
    bool more = false;
    int kept = 0;
    for (int i = 0; i < terrain_queries->count; i++) {
        struct query *query = terrain_queries->queries[i];
        const struct peer *peer = &query->command.peer;
        if (query->answered && next_of_peer(terrain_queries, 0, kept, peer) == kept &&
            send_answer(query, router)) {
            const int next = next_of_peer(terrain_queries, i + 1, terrain_queries->count, peer);
            if (next < terrain_queries->count)
                terrain_queries->queries[next]->pace = query->pace;
            release(query);
        } else {
            more |= query->answered;
            terrain_queries->queries[kept++] = query;
        }
    }
    terrain_queries->count = kept;
    return more;
}

void terrain_queries_clear(struct terrain_queries *terrain_queries)
{
    while (terrain_queries->count)
        release(terrain_queries->queries[--terrain_queries->count]);
}
