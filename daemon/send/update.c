#include "send/update.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "messages/announce.h"

void update_begin(struct update *update)
{
    update->count = 0;
    update->recipients = (struct recipients){0};
    update_forget_shapes(update);
}

void update_add(struct update *update, const struct event *event, struct recipients recipients)
{
    assert(update->count < UPDATE_MESSAGES_MAX && event_is_stream(event));
    assert(!event->texts[0]); /* It would not outlive the schedule's copy. */
    update->messages[update->count++] =
        (struct update_message){.event = *event, .recipients = recipients};
    update->recipients.targets |= recipients.targets;
    update->recipients.groups |= recipients.groups;
    update->recipients.regroupings = recipients.regroupings;
}

void update_forget_shapes(struct update *update)
{
    update->batch_is_reusable = false;
    update->shaped.size = 0;
    update->shaped.incomplete = false;
    for (int i = 0; i < update->count; i++)
        update->messages[i].is_shaped = false;
}

void update_clear(struct update *update)
{
    free(update->shaped.bytes);
}

static bool make_room(struct update *update, size_t size)
{
    if (size <= update->shaped.room)
        return true;
    uint8_t *grown = realloc(update->shaped.bytes, 2 * size);
    if (!grown)
        return false;
    update->shaped.bytes = grown;
    update->shaped.room = 2 * size;
    return true;
}

static void keep_encoded(void *context, const struct message *message)
{
    struct update *update = context;
    struct packet packet;
    if (!osc_encode(message, &packet) ||
        !make_room(update, update->shaped.size + sizeof packet.size + packet.size)) {
        update->shaped.incomplete = true;
        return;
    }
    uint8_t *end = update->shaped.bytes + update->shaped.size;
    memcpy(end, &packet.size, sizeof packet.size);
    memcpy(end + sizeof packet.size, packet.bytes, packet.size);
    update->shaped.size += sizeof packet.size + packet.size;
}

static void shape(struct update *update, struct update_message *message)
{
    struct announcement announcement;
    announce_event(&announcement, &message->event);
    message->start = update->shaped.size;
    if (update->rewrite)
        rewrite_apply(update->rewrite, &announcement.message, sent_rows[message->event.sent].names,
                      keep_encoded, update);
    else
        keep_encoded(update, &announcement.message);
    message->end = update->shaped.size;
    message->is_shaped = true;
}

static void add_shaped(struct update *update, const struct update_message *message,
                       struct destination *destination)
{
    for (size_t at = message->start; at < message->end;) {
        size_t size;
        memcpy(&size, update->shaped.bytes + at, sizeof size);
        const uint8_t *bytes = update->shaped.bytes + at + sizeof size;
        if (!destination->last_sent || last_sent_note(destination->last_sent, bytes, size))
            batch_add(&update->batch, destination, bytes, size);
        at += sizeof size + size;
    }
}

/* Marks the messages that the destination takes. Returns whether the last one took the same. */
static bool choose_messages(struct update *update, const struct destination *destination)
{
    bool same = true;
    for (int i = 0; i < update->count; i++) {
        struct update_message *message = &update->messages[i];
        const bool chosen = destination_is_among(destination, message->recipients) &&
                            destination_passes(destination, &message->event);
        same = same && chosen == message->is_chosen;
        message->is_chosen = chosen;
    }
    return same;
}

static void fill_batch(struct update *update, struct destination *destination)
{
    batch_begin(&update->batch, destination->bundles);
    for (int i = 0; i < update->count; i++) {
        struct update_message *message = &update->messages[i];
        if (!message->is_chosen)
            continue;
        if (!message->is_shaped)
            shape(update, message);
        add_shaped(update, message, destination);
    }
    update->batch_is_reusable = update->batch.is_whole && !destination->last_sent;
}

void update_send(struct update *update, struct destination *destination)
{
    const uint64_t drops = destination->drops;
    if (update->rewrite != destination->rewrite)
        update_forget_shapes(update);
    update->rewrite = destination->rewrite;
    const bool same_messages = choose_messages(update, destination);
    if (!same_messages || !update->batch_is_reusable || destination->last_sent ||
        destination->bundles != update->batch.bundles)
        fill_batch(update, destination);
    batch_send(&update->batch, destination);
    if (update->shaped.incomplete)
        destination->drops++;
    if (destination->drops != drops)
        destination_forget_sent(destination);
}
