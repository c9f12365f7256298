#include "send/router.h"

#include <math.h>

#include "base/numbers.h"
#include "net/udp.h"
#include "schema/network.h"

enum { ECHOES_PER_SECOND = 1000, ECHOES_AT_ONCE = 128, TRICKLE_AT_ONCE = 24 };

bool post_init(struct post *post, const struct settings *settings, int socket, int rate_hz)
{
    post->settings = settings;
    post->socket = socket;
    post->rate_hz = rate_hz;
    post->schedule = schedule_new();
    return post->schedule != NULL;
}

void post_clear(struct post *post)
{
    while (post->count)
        outlet_free(post->outlets[--post->count]);
    schedule_free(post->schedule);
}

void post_note_demand(struct post *post)
{
    for (int id = 0; id < SENT_COUNT; id++) {
        bool taken = false;
        for (int i = 0; i < post->count && !taken; i++)
            taken = outlet_takes(post->outlets[i], id);
        post->demand.taken[id] = taken;
    }
}

void post_add(struct post *post, struct outlet *outlet)
{
    post->outlets[post->count++] = outlet;
    if (outlet->kind == OUTLET_LOG)
        post->log = outlet;
    outlet->opening.owed = true;
    outlet->opening.last_birth = post->present.births;
    post_note_demand(post);
}

void post_remove(struct post *post, struct outlet *outlet)
{
    for (int i = 0; i < post->count; i++)
        if (post->outlets[i] == outlet)
            post->outlets[i] = post->outlets[--post->count];
    outlet_free(outlet);
    post_note_demand(post);
}

/* Only what is predicted can leave early. What has been heard is at once a thing of the past. */
static int64_t due_frame(const struct post *post, const struct event *event, float offset_ms)
{
    const bool heard = event->timing == TIMING_HEARD;
    const int64_t offset = llround(offset_ms / 1000.0 * post->rate_hz);
    if (offset <= 0 && heard)
        return MIN(event->frame, post->frame);
    return event->frame + (offset < 0 && sent_rows[event->sent].kind == KIND_STREAM ? 0 : offset);
}

static struct audience *book(struct booking *bookings, int *count, int64_t frame)
{
    for (int i = 0; i < *count; i++)
        if (bookings[i].due_frame == frame)
            return &bookings[i].audience;
    bookings[*count] = (struct booking){frame};
    return &bookings[(*count)++].audience;
}

void post_schedule(struct post *post, const struct event *event)
{
    struct booking bookings[TARGETS_MAX + 2];
    int count = 0;
    /* An event is held for whoever may have subscribed by the time that it is due. */
    if (!post->demand.taken[event->sent] &&
        (post->socket < 0 || sent_rows[event->sent].kind == KIND_STREAM))
        return;
    if (post->socket >= 0 && !event->is_forecast)
        book(bookings, &count, due_frame(post, event, 0))->subscribers = true;
    if (post->log && !event->is_forecast)
        book(bookings, &count, event->frame)->log = true;
    for (int i = 0; i < post->count; i++) {
        const struct outlet *outlet = post->outlets[i];
        if (outlet->kind == OUTLET_TARGET && outlet->passes[event->sent] &&
            !(event->skipped_targets >> outlet->member & 1)) {
            const float offset_ms =
                settings_number(post->settings, PARAM_TARGET_OFFSET_MS + outlet->member);
            book(bookings, &count, due_frame(post, event, offset_ms))->targets |= (uint64_t)1
                                                                                  << outlet->member;
        }
    }
    if (count)
        schedule_add(post->schedule, event, bookings, count);
}

static bool is_among(const struct outlet *outlet, struct audience audience)
{
    if (outlet->kind == OUTLET_TARGET)
        return audience.targets >> outlet->member & 1;
    return outlet->kind == OUTLET_LOG ? audience.log : audience.subscribers;
}

static void write_letter(struct letter *letter, struct announcement *announcement,
                         const struct event *event, double seconds)
{
    announce_event(announcement, event);
    letter->message = &announcement->message;
    letter->names = sent_rows[event->sent].names;
    letter->seconds = seconds;
    letter->bundled = sent_rows[event->sent].kind == KIND_STREAM;
    letter->packet.size = 0;
}

static void deliver(void *context, const struct event *event, struct audience audience)
{
    struct post *post = context;
    struct announcement announcement;
    struct letter letter;
    write_letter(&letter, &announcement, event, (double)event->frame / post->rate_hz);
    for (int i = 0; i < post->count; i++) {
        struct outlet *outlet = post->outlets[i];
        if (outlet->passes[event->sent] && is_among(outlet, audience) &&
            (!letter.bundled || outlet_takes_frame(outlet, letter.seconds)))
            outlet_send(outlet, &letter);
    }
    if (audience.subscribers && !letter.bundled)
        present_note(&post->present, event, letter.seconds);
}

void post_release(struct post *post, int64_t before_frame)
{
    if (schedule_next_frame(post->schedule) >= before_frame)
        return;
    schedule_release(post->schedule, before_frame, deliver, post);
    for (int i = 0; i < post->count; i++)
        outlet_flush(post->outlets[i]);
}

void post_broadcast(struct post *post, const struct event *event)
{
    struct event now = *event;
    now.frame = post->frame;
    deliver(post, &now, (struct audience){UINT64_MAX, true, true});
}

bool post_send_event(struct post *post, struct outlet *outlet, const struct event *event)
{
    struct announcement announcement;
    struct letter letter;
    if (!outlet->passes[event->sent])
        return false;
    write_letter(&letter, &announcement, event, post_seconds(post));
    outlet_send(outlet, &letter);
    return true;
}

static struct letter value_letter(const struct post *post, struct announcement *announcement,
                                  int slot)
{
    announce_value(announcement, post->settings, slot);
    return (struct letter){&announcement->message, "name index", post_seconds(post)};
}

bool post_send_value(struct post *post, struct outlet *outlet, int slot)
{
    struct announcement announcement;
    struct letter letter = value_letter(post, &announcement, slot);
    letter.bundled = true;
    if (!filter_passes(&outlet->filter, letter.message->address))
        return false;
    outlet_send(outlet, &letter);
    return true;
}

static void echo(struct post *post, int slot, bool to_log, bool to_network)
{
    struct announcement announcement;
    struct letter letter = value_letter(post, &announcement, slot);
    for (int i = 0; i < post->count; i++) {
        struct outlet *outlet = post->outlets[i];
        if ((outlet == post->log ? to_log : to_network) &&
            filter_passes(&outlet->filter, letter.message->address))
            outlet_send(outlet, &letter);
    }
}

static bool may_echo(struct post *post)
{
    return allowance_take(&post->echoes, post->steady_seconds, ECHOES_PER_SECOND, ECHOES_AT_ONCE);
}

void post_echo(struct post *post, int slot)
{
    if (!post->count || !settings_has_slot(post->settings, slot))
        return;
    const bool waits = post->socket >= 0 && (post->echoes_owed || !may_echo(post));
    post->echo_owed[slot] = waits;
    post->echoes_owed |= waits;
    if (post->log || !waits)
        echo(post, slot, true, !waits);
}

void post_pay_echoes(struct post *post)
{
    /* It goes on where it stopped, so that a flood at one address does not starve the others. */
    for (int looked = 0; post->echoes_owed && looked < SLOT_COUNT; looked++) {
        const int slot = post->next_echo;
        if (post->echo_owed[slot] && !may_echo(post))
            return;
        if (post->echo_owed[slot] && settings_has_slot(post->settings, slot))
            echo(post, slot, false, true);
        post->echo_owed[slot] = false;
        post->next_echo = (slot + 1) % SLOT_COUNT;
    }
    post->echoes_owed = false;
}

void post_reply(struct post *post, const struct peer *peer, const struct message *message)
{
    struct packet packet;
    if (peer->kind == PEER_SCRIPT) {
        if (post->log &&
            (!post->log->filter.count || filter_passes(&post->log->filter, message->address)))
            recorder_add(post->log->recorder, post_seconds(post), message);
    } else if (peer->kind != PEER_NOBODY && osc_encode(message, &packet)) {
        post->reply_drops += !udp_send(post->socket, peer, packet.bytes, packet.size);
    }
}

void post_reply_event(struct post *post, const struct peer *peer, const struct event *event)
{
    struct announcement announcement;
    announce_event(&announcement, event);
    post_reply(post, peer, &announcement.message);
}

void post_verdict(struct post *post, const struct peer *peer, const struct event *event)
{
    post_reply_event(post, peer, event);
    for (int i = 0; i < post->count && peer->kind != PEER_SCRIPT; i++) {
        struct outlet *outlet = post->outlets[i];
        if (outlet == post->log ||
            (peer_same_host(peer, &outlet->destination) && !peer_same(peer, &outlet->destination)))
            post_send_event(post, outlet, event);
    }
}

bool post_may_trickle(struct post *post, struct allowance *pace)
{
    const double per_second = settings_number(post->settings, PARAM_MESH_RATE);
    return allowance_take(pace, post->steady_seconds, per_second,
                          MAX(TRICKLE_AT_ONCE, per_second / 200));
}
