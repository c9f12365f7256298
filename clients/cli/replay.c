/* terrasong replay: a log, sent in time to the daemon or to any other receiver. */
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/log.h"
#include "base/monotonic.h"
#include "cli/connect.h"
#include "cli/log_reader.h"
#include "cli/verbs.h"
#include "net/osc.h"
#include "net/received.h"
#include "net/udp.h"
#include "schema/address.h"
#include "schema/sent.h"

enum {
    /* Past this it is taken to be no log at all. */
    BAD_LINES_MAX = 20,
    /* A receiver's buffer holds some 250 datagrams, so a longer run is given time to drain. */
    BURST_MESSAGES = 100,
    FULL_SOCKET_WAIT_MS = 1000,
};
#define BURST_PAUSE_S 0.004
#define REFUSAL_WAIT_S 0.1
/* The pause between the last message and the first of a loop: one frame of streams. */
#define LOOP_PAUSE_S (1.0 / 60)

/* Where the log is sent. */
struct receiver {
    int socket;
    struct peer peer;
    const char *name;
};

struct replay {
    const struct invocation *invocation;
    struct log_reader reader;
    bool to_daemon;
    struct daemon_client client; /* open only if `to_daemon` */
    struct receiver receiver;
    struct filter filter;
    double origin_s; /* on the monotonic clock, of the log's time 0 */
    double last_s;   /* in the log */
    int burst;
    long long sent, faults;
};

static void sleep_until(double seconds)
{
    const struct timespec due = timespec_of_seconds(seconds);
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL) == EINTR)
        ;
}

/* A recording also holds what the daemon said, and settings that it takes from its config alone. */
static bool daemon_would_take(const char *text)
{
    if (sent_find(text) >= 0)
        return false;
    const struct address address = address_split(text);
    const struct parameter *parameter = address_parameter(&address);
    return !parameter || parameter->when == WHEN_LIVE;
}

static bool log_refusal(void *context, const struct message *message)
{
    struct replay *replay = context;
    if (strcmp(message->address, "/fail") == 0 && replay->faults++ < BAD_LINES_MAX)
        log_print(LOG_LEVEL_ERROR, "the daemon refused %s: %s", received_text(message, 0),
                  received_text(message, 1));
    return false;
}

static void await_time(struct replay *replay, double seconds)
{
    const double speed = replay->invocation->numbers[OPTION_SPEED];
    if (seconds < replay->last_s) {
        log_print(LOG_LEVEL_WARNING,
                  "%s:%lld: the time goes back from %g to %g; going on from here",
                  replay->reader.path, replay->reader.line_number, replay->last_s, seconds);
        replay->origin_s += (replay->last_s - seconds) / speed;
    }
    replay->last_s = seconds;
    const double due = replay->origin_s + seconds / speed, now = monotonic_seconds();
    if (due > now + BURST_PAUSE_S)
        replay->burst = 0;
    if (++replay->burst % BURST_MESSAGES == 0)
        sleep_until(now + BURST_PAUSE_S);
    if (due > now && replay->to_daemon)
        daemon_client_read(&replay->client, due - now, log_refusal, replay);
    if (due > now)
        sleep_until(due);
}

static bool send_packet(struct replay *replay, const struct packet *packet, struct error *error)
{
    const struct receiver *receiver = &replay->receiver;
    struct pollfd writable = {.fd = receiver->socket, .events = POLLOUT};
    while (!udp_send(receiver->socket, &receiver->peer, packet->bytes, packet->size))
        if (errno != EAGAIN || poll(&writable, 1, FULL_SOCKET_WAIT_MS) < 0)
            return error_set(error, "cannot send to %s: %s", receiver->name, strerror(errno));
    replay->sent++;
    return true;
}

static bool is_wanted(const struct replay *replay, double seconds, const char *address)
{
    return (replay->sent || seconds >= replay->invocation->numbers[OPTION_FROM]) &&
           (!replay->filter.count || filter_passes(&replay->filter, address)) &&
           (!replay->to_daemon || daemon_would_take(address));
}

static bool play_once(struct replay *replay, struct error *error)
{
    const double *numbers = replay->invocation->numbers;
    int bad_lines = 0;
    replay->sent = 0;
    replay->last_s = 0;
    for (;;) {
        struct message message;
        struct packet packet;
        double seconds;
        const enum log_outcome outcome =
            log_reader_next(&replay->reader, &seconds, &message, error);
        if (outcome == LOG_END || outcome == LOG_BAD_FILE)
            return outcome == LOG_END;
        if (outcome == LOG_MESSAGE && !is_wanted(replay, seconds, message.address))
            continue;
        if (outcome == LOG_MESSAGE && osc_encode(&message, &packet)) {
            if (!replay->sent) /* however long it took to find the start */
                replay->origin_s =
                    monotonic_seconds() - numbers[OPTION_FROM] / numbers[OPTION_SPEED];
            await_time(replay, seconds);
            if (!send_packet(replay, &packet, error))
                return false;
            continue;
        }
        if (outcome == LOG_MESSAGE)
            error_set(error, "%s:%lld: the message is longer than %d bytes; split it",
                      replay->reader.path, replay->reader.line_number, DATAGRAM_BYTES_MAX);
        log_print(LOG_LEVEL_ERROR, "%s", error->text);
        replay->faults++;
        if (++bad_lines == BAD_LINES_MAX)
            return error_set(error, "%s: stopped after %d bad lines; is it a log?",
                             replay->reader.path, bad_lines);
    }
}

static bool play(struct replay *replay, struct error *error)
{
    const bool loops = replay->invocation->texts[OPTION_LOOP];
    prctl(PR_SET_TIMERSLACK, 1UL);
    do {
        if ((loops && !log_reader_rewind(&replay->reader, error)) || !play_once(replay, error))
            return false;
        if (loops)
            sleep_until(monotonic_seconds() + LOOP_PAUSE_S);
    } while (loops && replay->sent && !replay->faults);
    if (replay->to_daemon)
        daemon_client_read(&replay->client, REFUSAL_WAIT_S, log_refusal, replay);
    if (replay->faults)
        return error_set(error, "%s: %lld of its lines had no effect", replay->reader.path,
                         replay->faults);
    return replay->sent ||
           error_set(error, "%s: there was nothing to send%s", replay->reader.path,
                     replay->to_daemon ? " to the daemon; for another receiver, add HOST:PORT"
                                       : "");
}

static bool play_to_daemon(struct replay *replay, struct error *error)
{
    struct daemon_client *client = &replay->client;
    if (!connect_and_ping(client, replay->invocation, error))
        return false;
    replay->receiver =
        (struct receiver){.socket = client->socket, .peer = client->peer, .name = client->name};
    const bool done = play(replay, error);
    daemon_client_close(client);
    return done;
}

static bool play_to_other(struct replay *replay, const char *name, struct error *error)
{
    struct receiver *receiver = &replay->receiver;
    receiver->name = name;
    if (!connect_resolve(name, &receiver->peer, error))
        return false;
    receiver->socket = udp_open_to(&receiver->peer, 1, "", error);
    if (receiver->socket < 0)
        return false;
    const bool done = play(replay, error);
    close(receiver->socket);
    return done;
}

bool verb_replay(const struct invocation *invocation, struct error *error)
{
    struct replay replay = {.invocation = invocation, .to_daemon = invocation->count == 1};
    const char *prefixes = invocation->texts[OPTION_FILTER];
    if ((prefixes && !filter_add(&replay.filter, prefixes, error)) ||
        !log_reader_open(&replay.reader, invocation->words[0], error))
        return false;
    const bool done = replay.to_daemon ? play_to_daemon(&replay, error)
                                       : play_to_other(&replay, invocation->words[1], error);
    log_reader_close(&replay.reader);
    return done;
}
