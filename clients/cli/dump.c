/* terrasong dump: the running settings as a config. It prints all of it or nothing. */
#include <stdlib.h>
#include <string.h>

#include "base/monotonic.h"
#include "cli/connect.h"
#include "cli/verbs.h"
#include "net/received.h"

#define ASK_AGAIN_S 0.5
/* The answer to a /get comes after all that was set before it has taken effect. */
#define FENCE_ADDRESS "/osc/port"

struct fetch {
    struct daemon_client client;
    double timeout_s;
    double number, offset; /* of the dump, and of the part that is awaited */
    bool finished, failed;
    FILE *out;
    struct error *error;
};

static bool read_fence(void *context, const struct message *message)
{
    (void)context;
    return strcmp(message->address, FENCE_ADDRESS) == 0;
}

static bool read_part(void *context, const struct message *message)
{
    struct fetch *fetch = context;
    fetch->failed = received_is_fail(message, "/config/dump", fetch->error);
    if (fetch->failed)
        return true;
    if (strcmp(message->address, "/config/part") != 0 ||
        received_number(message, 1) != fetch->offset)
        return false;
    if (fetch->offset > 0 && received_number(message, 0) != fetch->number) {
        fetch->failed = true;
        error_set(fetch->error, "another dump began meanwhile; try again");
        return true;
    }
    fputs(received_text(message, 3), fetch->out);
    fetch->number = received_number(message, 0);
    fetch->offset = received_number(message, 2);
    fetch->finished = fetch->offset == 0;
    return true;
}

/* Asking twice for the first part would begin two dumps. */
static bool fetch_part(struct fetch *fetch)
{
    const double end_s = monotonic_seconds() + fetch->timeout_s;
    const double wait_s = fetch->offset > 0 ? ASK_AGAIN_S : fetch->timeout_s;
    struct message message;
    message_init(&message, "/config/dump");
    message_add_integer(&message, fetch->offset);
    do {
        daemon_client_send(&fetch->client, &message);
        if (daemon_client_read(&fetch->client, wait_s, read_part, fetch))
            return !fetch->failed;
    } while (monotonic_seconds() < end_s);
    return connect_explain_silence(&fetch->client, fetch->error);
}

static bool fetch_all(struct fetch *fetch)
{
    daemon_client_send_text(&fetch->client, "/get", FENCE_ADDRESS);
    if (!daemon_client_read(&fetch->client, fetch->timeout_s, read_fence, NULL))
        return connect_explain_silence(&fetch->client, fetch->error);
    while (!fetch->finished)
        if (!fetch_part(fetch))
            return false;
    return true;
}

bool verb_dump(const struct invocation *invocation, struct error *error)
{
    char *text = NULL;
    size_t bytes = 0;
    struct fetch fetch = {.timeout_s = invocation->numbers[OPTION_TIMEOUT],
                          .out = open_memstream(&text, &bytes),
                          .error = error};
    if (!fetch.out)
        return error_set(error, "out of memory");
    bool done = connect_and_ping(&fetch.client, invocation, error) && fetch_all(&fetch);
    daemon_client_close(&fetch.client);
    if (fclose(fetch.out) != 0)
        done = error_set(error, "out of memory");
    if (done)
        fputs(text, stdout);
    free(text);
    return done;
}
