#include "control/terrain_queries.h"

#include <stdlib.h>

#include "schema/network.h"
#include "send/subscriptions.h"

struct query {
    struct job job;
    struct replies *replies;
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
    replies_fail(query->replies, &query->command.peer, command_rows[query->command.id].address,
                 query->error.text);
}

void terrain_queries_init(struct terrain_queries *terrain_queries, struct mesh_sender *mesh_sender,
                          struct replies *replies)
{
    *terrain_queries = (struct terrain_queries){.mesh_sender = mesh_sender, .replies = replies};
}

static bool submit(struct terrain_queries *terrain_queries, const struct command *command)
{
    struct mesh_sender *mesh_sender = terrain_queries->mesh_sender;
    struct replies *replies = terrain_queries->replies;
    if (terrain_queries->count == TERRAIN_QUERIES_MAX)
        return false;
    struct query *query = malloc(sizeof *query);
    if (!query)
        return false;
    *query = (struct query){.job = {answer, finish},
                            .replies = replies,
                            .command = *command,
                            .survey = *mesh_sender_survey(mesh_sender, replies->router->settings)};
    if (!worker_submit(mesh_sender->worker, &query->job)) {
        free(query);
        return false;
    }
    terrain_queries->queries[terrain_queries->count++] = query;
    return true;
}

void terrain_queries_ask(struct terrain_queries *terrain_queries, const struct command *command)
{
    if (!submit(terrain_queries, command))
        replies_fail(terrain_queries->replies, &command->peer, command_rows[command->id].address,
                     "too many questions are waiting; ask again when some have been answered");
}

static void release(struct query *query)
{
    packet_list_clear(&query->packet_list);
    free(query);
}

/* True when all of it has gone. A subscriber's choices hold for its answers too, and a rate that
 * it has chosen is for them and its chunks together. */
static bool send_answer(struct query *query)
{
    const struct peer *peer = &query->command.peer;
    struct router *router = query->replies->router;
    struct destination *subscription = subscriptions_find(router, peer);
    const struct mesh_choices choices =
        subscription ? subscription->mesh_choices : (struct mesh_choices){0};
    struct token_bucket *pace = choices.rate_hz ? &subscription->pace : &query->pace;
    for (; query->next_packet < query->packet_list.count; query->next_packet++) {
        const struct packet *packet = &query->packet_list.packets[query->next_packet];
        if (!mesh_choices_take(&choices, packet))
            continue;
        if (peer->kind != PEER_SCRIPT && !router_may_trickle(router, pace, choices.rate_hz))
            return false;
        replies_send_packet(query->replies, peer, packet);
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
bool terrain_queries_send(struct terrain_queries *terrain_queries)
{
    bool more = false;
    int kept = 0;
    for (int i = 0; i < terrain_queries->count; i++) {
        struct query *query = terrain_queries->queries[i];
        const struct peer *peer = &query->command.peer;
        if (query->answered && next_of_peer(terrain_queries, 0, kept, peer) == kept &&
            send_answer(query)) {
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
