#include "control/postponed.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/monotonic.h"
#include "net/osc.h"

#define SECONDS_FROM_1900_TO_1970 2208988800U
#define TICKS_PER_SECOND 4294967296.0

struct postponed_message {
    struct postponed_message *next;
    uint64_t time_tag;
    double due_s; /* on the steady clock, so that none is stranded when the date is set */
    struct peer peer;
    struct message message;
    char texts[];
};

double time_tag_ahead_s(uint64_t time_tag)
{
    struct timespec now;
    if (time_tag <= OSC_IMMEDIATELY)
        return -1;
    clock_gettime(CLOCK_REALTIME, &now);
    const uint64_t now_tag = ((uint64_t)now.tv_sec + SECONDS_FROM_1900_TO_1970) << 32 |
                             (uint64_t)((double)now.tv_nsec * 1e-9 * TICKS_PER_SECOND);
    /* The signed difference holds when the seconds wrap, in 2036. */
    return (double)(int64_t)(time_tag - now_tag) / TICKS_PER_SECOND;
}

static struct postponed_message *copy_of(const struct message *message)
{
    struct postponed_message *copy = malloc(sizeof *copy + message_bytes(message));
    if (!copy)
        return NULL;
    copy->message = *message;
    char *end = copy->texts;
    for (int i = 0; i < message->count; i++) {
        if (!message->arguments[i].text)
            continue;
        copy->message.arguments[i].text = end;
        end = stpcpy(end, message->arguments[i].text) + 1;
    }
    return copy;
}

bool postponed_add(struct postponed *postponed, const struct peer *peer,
                   const struct message *message, uint64_t time_tag, struct error *error)
{
    const double ahead_s = time_tag_ahead_s(time_tag);
    if (ahead_s > POSTPONED_AHEAD_MAX_S)
        return error_set(error,
                         "the bundle is dated %.0f s ahead, and at most %d s is waited for; set "
                         "both clocks right, or switch /osc/time_tags off",
                         ahead_s, POSTPONED_AHEAD_MAX_S);
    if (postponed->count == POSTPONED_MAX)
        return error_set(error, "%d messages are waiting for their time; send them later",
                         POSTPONED_MAX);
    struct postponed_message *added = copy_of(message), **link = &postponed->first;
    if (!added)
        return error_set(error, "out of memory");
    added->time_tag = time_tag;
    added->due_s = monotonic_seconds() + ahead_s;
    added->peer = *peer;
    while (*link && (int64_t)((*link)->time_tag - time_tag) <= 0)
        link = &(*link)->next;
    added->next = *link;
    *link = added;
    postponed->count++;
    return true;
}

double postponed_wait_s(const struct postponed *postponed)
{
    return postponed->first ? postponed->first->due_s - monotonic_seconds() : INFINITY;
}

static struct postponed_message *take_first(struct postponed *postponed)
{
    struct postponed_message *first = postponed->first;
    postponed->first = first->next;
    postponed->count--;
    return first;
}

void postponed_release(struct postponed *postponed, postponed_sink *sink, void *context)
{
    while (postponed->first && postponed_wait_s(postponed) <= 0) {
        struct postponed_message *due = take_first(postponed);
        sink(context, &due->peer, &due->message);
        free(due);
    }
}

void postponed_clear(struct postponed *postponed)
{
    while (postponed->first)
        free(take_first(postponed));
}
