/* terrasong list: addresses, with their values, ranges and help. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "cli/catalogue.h"
#include "cli/connect.h"
#include "cli/printing.h"
#include "cli/row_text.h"
#include "cli/verbs.h"
#include "net/received.h"
#include "schema/address.h"

struct listing {
    struct settings names;
    bool known[SLOT_COUNT];
    char values[SLOT_COUNT][LIVE_TEXT_SIZE];
    struct filter prefix; /* or else */
    const char *word;
    const char *heading; /* the last one printed */
};

static bool read_value(void *context, const struct message *message)
{
    struct listing *listing = context;
    const int slot = address_slot(&listing->names, message->address);
    if (slot >= 0) {
        listing->known[slot] = true;
        if (parameter_of_slot(slot)->type == TYPE_SWITCH)
            snprintf(listing->values[slot], LIVE_TEXT_SIZE,
                     received_number(message, 0) ? "on" : "off");
        else
            format_values(message, listing->values[slot], LIVE_TEXT_SIZE);
    }
    return received_is_done(message, "/subscribe");
}

/* A new subscriber is told every value, and the mesh's parameters only if it names /mesh. */
static bool ask_daemon(struct listing *listing, struct daemon_client *client, double timeout_s)
{
    static const struct filter everything = {.count = 2, .prefixes = {"", "/mesh"}};
    if (!catalogue_ask_names(client, timeout_s, &listing->names))
        return false;
    daemon_client_subscribe(client, &everything);
    daemon_client_read(client, timeout_s, read_value, listing);
    return true;
}

static bool is_wanted(const struct listing *listing, const struct entry *entry)
{
    if (listing->prefix.count)
        return address_is_under(entry->address, listing->prefix.prefixes[0]);
    return strcasestr(entry->address, listing->word) || strcasestr(entry->help, listing->word);
}

static void print_parameter(const struct listing *listing, const struct entry *entry)
{
    static const char *const whens[] = {
        [WHEN_LIVE] = "", [WHEN_CONFIG] = " (config only)", [WHEN_START] = " (at start only)"};
    char range[ROW_TEXT_SIZE], initial[ROW_TEXT_SIZE];
    const int slot = address_slot(&listing->names, entry->address);
    row_text_range(entry->parameter, range);
    row_text_default(entry->parameter, initial);
    const char *value = slot >= 0 && listing->known[slot] ? listing->values[slot] : initial;
    print_line("%-28s %-10s %-20s  %s%s", entry->address, *value ? value : "\"\"", range,
               entry->help, whens[entry->parameter->when]);
}

static const char *heading_of(const struct entry *entry)
{
    static const char *const headings[] = {[KIND_STREAM] = "Streams (get, watch)",
                                           [KIND_EVENT] = "Events (watch)",
                                           [KIND_REPLY] = "Replies"};
    if (entry->parameter)
        return "Parameters (get, set)";
    if (entry->command)
        return "Commands (send)";
    return headings[entry->sent->kind];
}

static void print_entry(void *context, const struct entry *entry)
{
    struct listing *listing = context;
    if (!is_wanted(listing, entry))
        return;
    const char *heading = heading_of(entry);
    if (!listing->heading || strcmp(heading, listing->heading) != 0)
        printf("%s# %s\n", listing->heading ? "\n" : "", heading);
    listing->heading = heading;
    if (entry->parameter) {
        print_parameter(listing, entry);
        return;
    }
    char form[ROW_TEXT_SIZE];
    if (entry->command)
        row_text_arguments(entry->command, form);
    else
        row_text_values(entry->sent, form);
    print_line("%-28s %-31s  %s", entry->address, form, entry->help);
}

static bool list(struct listing *listing, const struct invocation *invocation, struct error *error)
{
    struct daemon_client client;
    listing->word =
        invocation->count && strcmp(*invocation->words, "/") != 0 ? *invocation->words : "";
    if (*listing->word == '/' && !(filter_add(&listing->prefix, listing->word, error) &&
                                   filter_knows_prefix(listing->prefix.prefixes[0], error)))
        return false;
    if (!connect_open(&client, invocation, error))
        return false;
    const bool answered = ask_daemon(listing, &client, invocation->numbers[OPTION_TIMEOUT]);
    daemon_client_close(&client);
    catalogue_walk(&listing->names, print_entry, listing);
    if (!output_was_written(fflush(stdout) != 0 || ferror(stdout) ? errno : 0, error))
        return false;
    if (!answered)
        log_print(LOG_LEVEL_WARNING, "no daemon answers at %s, so the values are the defaults",
                  client.name);
    return listing->heading ||
           error_set(error, "nothing matches \"%.80s\"; `terrasong list` shows every address",
                     listing->word);
}

bool verb_list(const struct invocation *invocation, struct error *error)
{
    struct listing *listing = calloc(1, sizeof *listing);
    if (!listing)
        return error_set(error, "out of memory");
    const bool done = list(listing, invocation, error);
    free(listing);
    return done;
}
