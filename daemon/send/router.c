#include "send/router.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "base/numbers.h"

enum { ECHOES_PER_SECOND = 1000, ECHOES_AT_ONCE = 128, TRICKLE_AT_ONCE = 24 };

/* Few enough that a beat hardly waits for them. */
enum { TRICKLE_PER_TURN = 32 };

/* At a rate that a client has chosen, a burst holds what is due in this time. */
#define CHOSEN_BURST_S 0.02

/* The seconds of delay that are shed in a second, after the latency has fallen. */
#define CATCH_UP_SHARE 0.5

_Static_assert(TARGETS_MAX <= 64, "struct recipients has a bit for each target");
_Static_assert(OFFSET_GROUPS_MAX <= 16, "struct recipients has a bit for each group");

bool router_init(struct router *router, const struct settings *settings,
                 const struct server_time *time, int socket)
{
    router->settings = settings;
    router->socket = socket;
    router->time = time;
    router->schedule = schedule_new();
    router->streams.schedule = router->schedule;
    router->streams.time = time;
    return router->schedule != NULL;
}

void router_clear(struct router *router)
{
    while (router->count)
        destination_free(router->destinations[--router->count]);
    update_clear(&router->streams.update);
    schedule_free(router->schedule);
}

/* Asks for each input by name, so that a client of one does not set all of them to work. */
static bool is_taken_of_input(const struct router *router, enum sent_id id, int member)
{
    struct event event = {.sent = id};
    memcpy(event.name, router->settings->names[SCOPE_INPUT][member], NAME_SIZE);
    for (int i = 0; *event.name && i < router->count; i++)
        if (destination_passes(router->destinations[i], &event))
            return true;
    return false;
}

static void note_demand_for_input(struct router *router, int member)
{
    bool taken = false;
    for (int id = 0; id < SENT_COUNT && !taken; id++)
        taken = sent_rows[id].scope == SCOPE_INPUT && id != SENT_INPUT_PITCH &&
                is_taken_of_input(router, id, member);
    router->demand.inputs[member] = taken;
    router->demand.input_pitches[member] = is_taken_of_input(router, SENT_INPUT_PITCH, member);
}

void router_note_demand(struct router *router)
{
    update_forget_shapes(&router->streams.update);
    router->demand.streams_leave = false;
    for (int id = 0; id < SENT_COUNT; id++) {
        bool taken = false;
        for (int i = 0; i < router->count && !taken; i++)
            taken = destination_takes(router->destinations[i], id);
        router->demand.taken[id] = taken;
        router->demand.streams_leave |= taken && sent_rows[id].kind == KIND_STREAM;
    }
    memset(router->demand.offsets_ms, 0, sizeof router->demand.offsets_ms);
    for (int i = 0; i < router->count; i++)
        router->demand.offsets_ms[router->destinations[i]->group] =
            router->destinations[i]->offset_ms;
    for (int member = 0; member < INPUTS_MAX; member++)
        note_demand_for_input(router, member);
}

void router_add(struct router *router, struct destination *destination)
{
    assert(router->count < DESTINATIONS_MAX);
    router->destinations[router->count++] = destination;
    if (destination->kind == DESTINATION_LOG)
        router->log = destination;
    destination->initial_sync.owed = true;
    destination->initial_sync.last_birth = router->retained.births;
    router_note_demand(router);
}

void router_remove(struct router *router, struct destination *destination)
{
    for (int i = 0; i < router->count; i++)
        if (router->destinations[i] == destination)
            router->destinations[i] = router->destinations[--router->count];
    destination_free(destination);
    router_note_demand(router);
}

void router_follow_latency(struct router *router, const struct latency *latency)
{
    const double now_s = server_time_s(router->time);
    const double caught_up_s = CATCH_UP_SHARE * MAX(now_s - router->delays_at_s, 0);
    const double playback_s = (double)latency->playback_frames / router->time->rate_hz;
    router->sound_delay_s = MAX(playback_s, router->sound_delay_s - caught_up_s);
    router->music_delay_s =
        MAX(latency->music_is_outside ? 0 : playback_s, router->music_delay_s - caught_up_s);
    router->delays_at_s = now_s;
}

/* How long after its frame the sound that a message tells of is heard. */
static double delay_s(const struct router *router, const struct event *event)
{
    if (router->music_delay_s == router->sound_delay_s)
        return router->sound_delay_s;
    const char *address = sent_rows[event->sent].address;
    const bool is_of_music = event->timing == TIMING_HEARD || address_is_under(address, "/audio") ||
                             address_is_under(address, "/input");
    return is_of_music ? router->music_delay_s : router->sound_delay_s;
}

/* Only what is predicted can leave early. What has been heard is at once a thing of the past. */
static int64_t due_frame(const struct router *router, const struct event *event, float offset_ms)
{
    const double offset_s = offset_ms < 0 && event_is_stream(event) ? 0 : offset_ms / 1000.0;
    const int64_t wait = llround((delay_s(router, event) + offset_s) * router->time->rate_hz);
    if (wait <= 0 && event->timing == TIMING_HEARD)
        return MIN(event->frame, router->time->frame);
    return event->frame + wait;
}

static struct recipients *recipients_at(struct delivery *deliveries, int *count, int64_t frame)
{
    for (int i = 0; i < *count; i++)
        if (deliveries[i].due_frame == frame)
            return &deliveries[i].recipients;
    deliveries[*count] = (struct delivery){.due_frame = frame};
    return &deliveries[(*count)++].recipients;
}

static enum lane network_lane(const struct event *event)
{
    if (event_is_stream(event))
        return LANE_STREAMS;
    if (address_is_under(sent_rows[event->sent].address, "/spawn"))
        return LANE_SPHERES;
    return LANE_EVENTS;
}

static void add_subscribers(const struct router *router, const struct event *event,
                            struct delivery *deliveries, int *count)
{
    for (int group = 0; group < OFFSET_GROUPS_MAX; group++) {
        const int offset_ms = router->demand.offsets_ms[group];
        if ((group && !offset_ms) || event->skipped_groups >> group & 1 ||
            (event_is_stream(event) && stream_sender_sheds(&router->streams, (float)offset_ms)))
            continue;
        struct recipients *recipients =
            recipients_at(deliveries, count, due_frame(router, event, (float)offset_ms));
        recipients->groups |= 1U << group;
        recipients->regroupings = router->regroupings;
    }
}

static void add_targets(struct router *router, const struct event *event,
                        struct delivery *deliveries, int *count)
{
    const bool is_stream = event_is_stream(event);
    struct recipients *recipients = NULL;
    float recipients_offset_ms = 0;
    for (int i = 0; i < router->count; i++) {
        struct destination *target = router->destinations[i];
        if (target->kind != DESTINATION_TARGET || !target->passes[event->sent] ||
            event->skipped_targets >> target->member & 1)
            continue;
        const float offset_ms =
            settings_number(router->settings, PARAM_TARGET_OFFSET_MS + target->member);
        if (is_stream && !stream_sender_admits(&router->streams, target, offset_ms))
            continue;
        if (!recipients || offset_ms != recipients_offset_ms) {
            recipients = recipients_at(deliveries, count, due_frame(router, event, offset_ms));
            recipients_offset_ms = offset_ms;
        }
        recipients->targets |= (uint64_t)1 << target->member;
    }
}

void router_schedule(struct router *router, const struct event *event)
{
    struct delivery deliveries[TARGETS_MAX + OFFSET_GROUPS_MAX + 1]; /* one is the log's */
    int count = 0;
    /* An event is held for whoever may have subscribed by the time that it is due. */
    if (!router->demand.taken[event->sent] && (router->socket < 0 || event_is_stream(event)))
        return;
    if (event_is_stream(event))
        stream_sender_note_frame(&router->streams, router->destinations, router->count,
                                 event->frame);
    if (router->socket >= 0)
        add_subscribers(router, event, deliveries, &count);
    add_targets(router, event, deliveries, &count);
    for (int i = 0; i < count; i++)
        deliveries[i].lane = network_lane(event);
    if (router->log && !event->is_forecast)
        deliveries[count++] = (struct delivery){.due_frame = event->frame, .recipients.log = true};
    if (count)
        schedule_add(router->schedule, event, deliveries, count);
}

static void prepare_event(struct outgoing_message *outgoing, struct announcement *announcement,
                          const struct event *event, double seconds)
{
    announce_event(announcement, event);
    outgoing->message = &announcement->message;
    outgoing->names = sent_rows[event->sent].names;
    outgoing->seconds = seconds;
    outgoing->bundled = false;
    outgoing->packet.size = 0;
}

struct batching {
    struct batch *batch;
    struct destination *destination;
};

static void add_to_batch(void *context, const struct message *message)
{
    const struct batching *batching = context;
    struct packet packet;
    if (osc_encode(message, &packet))
        batch_add(batching->batch, batching->destination, packet.bytes, packet.size);
    else
        batching->destination->drops++;
}

/* `in_hand` is the rewrite that the batch was made with, or NULL. */
static void send_rewritten(struct batch *batch, const struct rewrite *in_hand,
                           struct destination *destination, const struct outgoing_message *outgoing)
{
    destination_flush(destination);
    if (destination->rewrite != in_hand || !batch->is_whole) {
        batch_begin(batch, false);
        rewrite_apply(destination->rewrite, outgoing->message, outgoing->names, add_to_batch,
                      &(struct batching){batch, destination});
    }
    batch_send(batch, destination);
}

static void deliver(struct router *router, const struct event *event, struct recipients recipients)
{
    struct announcement announcement;
    struct outgoing_message outgoing;
    prepare_event(&outgoing, &announcement, event, (double)event->frame / router->time->rate_hz);
    const struct rewrite *in_hand = NULL;
    for (int i = 0; i < router->count; i++) {
        struct destination *destination = router->destinations[i];
        if (!destination_is_among(destination, recipients) ||
            !destination_passes(destination, event))
            continue;
        if (destination->rewrite) {
            send_rewritten(&router->rewritten, in_hand, destination, &outgoing);
            in_hand = destination->rewrite;
        } else {
            destination_send(destination, &outgoing);
        }
    }
    if (recipients.groups & 1)
        retained_note(&router->retained, event, outgoing.seconds);
}

static void deliver_due(void *router, const struct event *event, const struct delivery *delivery)
{
    deliver(router, event, delivery->recipients);
}

void router_release(struct router *router, int64_t before_frame)
{
    router->trickled = 0;
    schedule_release(router->schedule, before_frame, deliver_due, router);
}

bool router_step_spheres(struct router *router, int64_t before_frame)
{
    struct delivery delivery;
    const struct event *event =
        schedule_peek(router->schedule, LANE_SPHERES, before_frame, &delivery);
    if (!event)
        return false;
    deliver(router, event, delivery.recipients);
    schedule_skip(router->schedule, LANE_SPHERES);
    return true;
}

bool router_step_streams(struct router *router, int64_t before_frame)
{
    return stream_sender_step(&router->streams, router->destinations, router->count, before_frame);
}

int64_t router_next_event_frame(const struct router *router)
{
    return MIN(schedule_next_frame(router->schedule, LANE_EVENTS),
               schedule_next_frame(router->schedule, LANE_SPHERES));
}

void router_release_all(struct router *router)
{
    router_release(router, INT64_MAX);
    while (router_step_spheres(router, INT64_MAX) || router_step_streams(router, INT64_MAX))
        continue;
}

uint64_t router_stream_drops(const struct router *router)
{
    return router->streams.shed_messages + schedule_stream_drops(router->schedule);
}

void router_broadcast(struct router *router, const struct event *event)
{
    struct event now = *event;
    now.frame = router->time->frame;
    deliver(router, &now,
            (struct recipients){.targets = UINT64_MAX, .groups = UINT16_MAX, .log = true});
}

bool router_send_event(struct router *router, struct destination *destination,
                       const struct event *event)
{
    struct announcement announcement;
    struct outgoing_message outgoing;
    if (!destination_passes(destination, event))
        return false;
    prepare_event(&outgoing, &announcement, event, server_time_s(router->time));
    destination_send(destination, &outgoing);
    return true;
}

static struct outgoing_message prepare_value(const struct router *router,
                                             struct announcement *announcement, int slot)
{
    announce_value(announcement, router->settings, slot);
    return (struct outgoing_message){.message = &announcement->message,
                                     .names = "name index",
                                     .seconds = server_time_s(router->time)};
}

bool router_send_value(struct router *router, struct destination *destination, int slot)
{
    struct announcement announcement;
    struct outgoing_message outgoing = prepare_value(router, &announcement, slot);
    outgoing.bundled = true;
    if (!filter_passes(&destination->filter, outgoing.message->address))
        return false;
    destination_send(destination, &outgoing);
    return true;
}

static void echo(struct router *router, int slot, bool to_log, bool to_network)
{
    struct announcement announcement;
    struct outgoing_message outgoing = prepare_value(router, &announcement, slot);
    for (int i = 0; i < router->count; i++) {
        struct destination *destination = router->destinations[i];
        if ((destination == router->log ? to_log : to_network) &&
            filter_passes(&destination->filter, outgoing.message->address))
            destination_send(destination, &outgoing);
    }
}

static bool may_echo(struct router *router)
{
    return token_bucket_take(&router->echoes, router->time->steady_s, ECHOES_PER_SECOND,
                             ECHOES_AT_ONCE);
}

void router_echo(struct router *router, int slot)
{
    if (!router->count || !settings_has_slot(router->settings, slot))
        return;
    const bool waits = router->socket >= 0 && (router->echoes_owed || !may_echo(router));
    router->echo_owed[slot] = waits;
    router->echoes_owed |= waits;
    if (router->log || !waits)
        echo(router, slot, true, !waits);
}

void router_send_owed_echoes(struct router *router)
{
    /* It goes on where it stopped, so that a flood at one address does not starve the others. */
    for (int looked = 0; router->echoes_owed && looked < SLOT_COUNT; looked++) {
        const int slot = router->next_echo;
        if (router->echo_owed[slot] && !may_echo(router))
            return;
        if (router->echo_owed[slot] && settings_has_slot(router->settings, slot))
            echo(router, slot, false, true);
        router->echo_owed[slot] = false;
        router->next_echo = (slot + 1) % SLOT_COUNT;
    }
    router->echoes_owed = false;
}

bool router_may_trickle(struct router *router, struct token_bucket *pace, int chosen_hz)
{
    double per_second = settings_number(router->settings, PARAM_MESH_RATE);
    double at_once = MAX(TRICKLE_AT_ONCE, per_second / 200);
    if (chosen_hz > 0) {
        /* A client that asks for less has a small buffer, which a whole burst would fill. */
        per_second = MIN(per_second, chosen_hz);
        at_once = MIN(at_once, 1 + per_second * CHOSEN_BURST_S);
    }
    if (router_trickle_is_cut_short(router) ||
        !token_bucket_take(pace, router->time->steady_s, per_second, at_once))
        return false;
    router->trickled++;
    return true;
}

bool router_trickle_is_cut_short(const struct router *router)
{
    return router->socket >= 0 && router->trickled >= TRICKLE_PER_TURN;
}
