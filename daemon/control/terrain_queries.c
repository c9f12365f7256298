#include "control/terrain_queries.h"

#include <stdlib.h>

#include "control/server.h"
#include "net/udp.h"

struct inquiry {
    struct job job;
    struct hub *hub;
    struct command command;
    struct survey survey;
    bool answered, failed;
    struct problem problem;
    struct batch batch;
    int next_packet;
    struct allowance pace;
};

static void answer(struct job *job)
{
    struct inquiry *inquiry = (struct inquiry *)job;
    problem_set(&inquiry->problem, "out of memory");
    inquiry->failed = !survey_answer(&inquiry->survey, &inquiry->command, batch_add,
                                     &inquiry->batch, &inquiry->problem) ||
                      inquiry->batch.incomplete;
}

static void finish(struct job *job)
{
    struct inquiry *inquiry = (struct inquiry *)job;
    inquiry->answered = true;
    if (!inquiry->failed)
        return;
    batch_clear(&inquiry->batch);
    hub_fail(inquiry->hub, &inquiry->command.peer, command_rows[inquiry->command.id].address,
             inquiry->problem.text);
}

void surveys_ask(struct hub *hub, const struct command *command)
{
    struct surveys *surveys = &hub->surveys;
    struct inquiry *inquiry = surveys->count < SURVEYS_MAX ? calloc(1, sizeof *inquiry) : NULL;
    if (inquiry)
        *inquiry = (struct inquiry){
            {answer, finish}, hub, *command, *chunks_survey(&hub->chunks, &hub->settings)};
    if (inquiry && worker_submit(hub->terrain_worker, &inquiry->job)) {
        surveys->inquiries[surveys->count++] = inquiry;
        return;
    }
    free(inquiry);
    hub_fail(hub, &command->peer, command_rows[command->id].address,
             "too many questions are waiting; ask again when some have been answered");
}

static void release(struct inquiry *inquiry)
{
    batch_clear(&inquiry->batch);
    free(inquiry);
}

static void reply_to_script(void *context, const struct message *message)
{
    post_reply(context, &(struct peer){.kind = PEER_SCRIPT}, message);
}

/* True when all of it has gone. */
static bool send_answer(struct inquiry *inquiry, struct post *post)
{
    const struct peer *peer = &inquiry->command.peer;
    for (; inquiry->next_packet < inquiry->batch.count; inquiry->next_packet++) {
        const struct packet *packet = &inquiry->batch.packets[inquiry->next_packet];
        if (peer->kind == PEER_SCRIPT)
            osc_decode(packet->bytes, packet->size, reply_to_script, NULL, post);
        else if (post_may_trickle(post, &inquiry->pace))
            post->reply_drops += !udp_send(post->socket, peer, packet->bytes, packet->size);
        else
            return false;
    }
    return true;
}

/* The index of a peer's first inquiry from `from` on, or `until`. */
static int next_of_peer(const struct surveys *surveys, int from, int until, const struct peer *peer)
{
    while (from < until && !peer_same(&surveys->inquiries[from]->command.peer, peer))
        from++;
    return from;
}

/* A peer's answers go one after another, and each takes over the pace of the one before. */
bool surveys_send(struct surveys *surveys, struct post *post)
{
    bool more = false;
    int kept = 0;
    for (int i = 0; i < surveys->count; i++) {
        struct inquiry *inquiry = surveys->inquiries[i];
        const struct peer *peer = &inquiry->command.peer;
        if (inquiry->answered && next_of_peer(surveys, 0, kept, peer) == kept &&
            send_answer(inquiry, post)) {
            const int next = next_of_peer(surveys, i + 1, surveys->count, peer);
            if (next < surveys->count)
                surveys->inquiries[next]->pace = inquiry->pace;
            release(inquiry);
        } else {
            more |= inquiry->answered;
            surveys->inquiries[kept++] = inquiry;
        }
    }
    surveys->count = kept;
    return more;
}

void surveys_clear(struct surveys *surveys)
{
    while (surveys->count)
        release(surveys->inquiries[--surveys->count]);
}
