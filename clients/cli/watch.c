/* terrasong watch: what the daemon sends, in the log format. */
#include <errno.h>
#include <math.h>
#include <string.h>

#include "base/log.h"
#include "base/monotonic.h"
#include "cli/connect.h"
#include "cli/printing.h"
#include "cli/signals.h"
#include "cli/verbs.h"
#include "net/log_line.h"
#include "net/received.h"

/* How soon a stop or a silence is noticed. */
#define POLL_INTERVAL_S 0.25

struct watch {
    struct daemon_client client;
    struct filter filter;
    double start_s, lines_left;
    int write_error;
    bool refused;
    struct error *error;
};

static bool print_message(void *context, const struct message *message)
{
    struct watch *watch = context;
    char line[LOG_LINE_SIZE];
    watch->refused = received_is_fail(message, "/subscribe", watch->error);
    if (watch->refused)
        return true;
    if (strcmp(message->address, "/pong") == 0 || received_is_done(message, "/subscribe"))
        return false;
    log_line_format(line, watch->client.received_s - watch->start_s, message);
    if (fputs(line, stdout) == EOF)
        watch->write_error = errno;
    watch->lines_left--;
    return watch->write_error || watch->lines_left < 1;
}

static bool read_prefixes(struct filter *filter, const struct invocation *invocation,
                          struct error *error)
{
    for (int i = 0; i < invocation->count; i++)
        if (!filter_add(filter, invocation->words[i], error))
            return false;
    if (!filter->count && !filter_add(filter, "/", error))
        return false;
    for (int i = 0; i < filter->count; i++)
        if (!filter_knows_prefix(filter->prefixes[i], error))
            return false;
    if (!daemon_client_filter_fits(filter))
        return error_set(error,
                         "so many prefixes do not fit one message; give fewer, shorter ones");
    return true;
}

bool verb_watch(const struct invocation *invocation, struct error *error)
{
    struct watch watch = {.lines_left = invocation->numbers[OPTION_COUNT], .error = error};
    if (!read_prefixes(&watch.filter, invocation, error) ||
        !connect_and_ping(&watch.client, invocation, error))
        return false;
    signals_catch_stop();
    setvbuf(stdout, NULL, _IOLBF, 0); /* a script downstream acts on each line as it comes */
    daemon_client_subscribe(&watch.client, &watch.filter);
    watch.start_s = monotonic_seconds();
    const double end = watch.start_s + invocation->numbers[OPTION_SECONDS];
    for (bool away = false; !signals_stop_came() && monotonic_seconds() < end;) {
        if (daemon_client_read(&watch.client, fmin(end - monotonic_seconds(), POLL_INTERVAL_S),
                               print_message, &watch))
            break;
        if (away != daemon_client_is_silent(&watch.client)) {
            away = !away;
            log_print(LOG_LEVEL_WARNING, "the daemon at %s is %s", watch.client.name,
                      away ? "away; waiting for it" : "back");
        }
    }
    daemon_client_close(&watch.client);
    return !watch.refused && output_was_written(watch.write_error, error);
}
