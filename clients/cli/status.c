/* terrasong status: the daemon's health for an operator, or as JSON. */
#include <stdlib.h>
#include <string.h>

#include "base/decimal.h"
#include "base/numbers.h"
#include "base/tokens.h"
#include "cli/connect.h"
#include "cli/printing.h"
#include "cli/report.h"
#include "cli/verbs.h"
#include "net/received.h"
#include "schema/text_forms.h"

enum { SENTENCE_SIZE = 2 * REPORT_TEXT_SIZE + 2, LEVELS_PER_LINE = 8 };

struct status_request {
    struct report report;
    struct error *error;
    bool refused;
};

static bool read_report(void *context, const struct message *message)
{
    struct status_request *request = context;
    report_add(&request->report, message);
    request->refused = received_is_fail(message, "/status", request->error);
    return request->refused || received_is_done(message, "/status");
}

static void print_json_text(const char *text)
{
    char quoted[QUOTED_SIZE(SENTENCE_SIZE)];
    token_quote(quoted, text);
    fputs(quoted, stdout);
}

/* One value stands bare; several make an object, with the table's names as keys. */
static void print_json_entry(const struct report_entry *entry)
{
    const struct sent_row *row = &sent_rows[entry->id];
    const int count = MIN((int)strlen(row->types), REPORT_VALUES_MAX);
    const char *names = row->names, *name;
    for (int i = 0; i < count; i++) {
        const int length = (int)list_next(&names, " ", &name);
        char number[DECIMAL_SIZE];
        decimal_of_float((float)entry->numbers[i], number);
        if (count > 1)
            printf("%s\"%.*s\": ", i ? ", " : "{", length, name);
        if (row->types[i] == 's')
            print_json_text(entry->texts[i]);
        else if (row->types[i] == 'i')
            printf("%.0f", entry->numbers[i]);
        else
            fputs(number, stdout);
    }
    fputs(count > 1 ? "}" : "", stdout);
}

static void print_json_warnings(const struct report *report)
{
    int count = 0;
    fputs("  \"warnings\": [", stdout);
    for (int i = 0; i < report->count; i++) {
        const struct report_entry *entry = &report->entries[i];
        char sentence[SENTENCE_SIZE];
        if (entry->id != SENT_REPORT_WARNING)
            continue;
        snprintf(sentence, sizeof sentence, "%s: %s", entry->texts[1], entry->texts[2]);
        fputs(count++ ? ",\n    " : "\n    ", stdout);
        print_json_text(sentence);
    }
    puts("]");
}

static void print_json(const struct report *report)
{
    puts("{");
    for (enum sent_id id = 0; id < SENT_COUNT; id++) {
        const bool repeats = id == SENT_REPORT_DROPS || id == SENT_REPORT_POOL ||
                             id == SENT_REPORT_CLIENT || id == SENT_REPORT_OUTPUT_DB ||
                             id == SENT_REPORT_BUS_DB || id == SENT_REPORT_WARNING;
        int count = 0;
        if (!address_is_under(sent_rows[id].address, "/report"))
            continue;
        printf("  \"%s\": %s", sent_rows[id].address + strlen("/report/"), repeats ? "[" : "");
        for (int i = 0; i < report->count && (repeats || !count); i++)
            if (report->entries[i].id == id) {
                if (repeats)
                    fputs(count ? ",\n    " : "\n    ", stdout);
                print_json_entry(&report->entries[i]);
                count++;
            }
        if (repeats)
            puts("],");
        else
            puts(count ? "," : "null,");
    }
    print_json_warnings(report);
    puts("}");
}

static void print_heading(const struct report *report, const char *daemon_name)
{
    const long long seconds =
        (long long)CLAMP(report_find(report, SENT_REPORT_UPTIME)->numbers[0], 0, 1e12);
    char days[DECIMAL_SIZE] = "";
    if (seconds >= 86400)
        snprintf(days, sizeof days, "%lld d ", seconds / 86400);
    print_line("terrasongd %s at %s, up %s%lld:%02lld:%02lld",
               report_find(report, SENT_REPORT_VERSION)->texts[0], daemon_name, days,
               seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
}

static void print_outputs(const struct report *report)
{
    int count = 0;
    for (int i = 0; i < report->count; i++) {
        const struct report_entry *entry = &report->entries[i];
        if (entry->id != SENT_REPORT_OUTPUT_DB)
            continue;
        if (count % LEVELS_PER_LINE == 0)
            fputs(count ? "\n        " : "Outputs ", stdout);
        printf(" %.1f", entry->numbers[1]);
        count++;
    }
    if (!count)
        return;
    const double silent_s = report_find(report, SENT_REPORT_SILENCE)->numbers[0];
    if (silent_s >= 1)
        printf(" dBFS; all silent for %.0f s\n", silent_s);
    else
        puts(" dBFS");
}

static void print_buses(const struct report *report)
{
    bool printed = false;
    for (int i = 0; i < report->count; i++) {
        const struct report_entry *entry = &report->entries[i];
        if (entry->id != SENT_REPORT_BUS_DB)
            continue;
        if (entry->numbers[0] == 1)
            printf("%sBus      %s:", printed ? " dBFS\n" : "", entry->texts[0]);
        printf(" %.1f", entry->numbers[1]);
        printed = true;
    }
    if (printed)
        puts(" dBFS");
}

static void print_sound(const struct report *report)
{
#define FIGURE(row, index) report_find(report, SENT_REPORT_##row)->numbers[index]
    const char *state = report_find(report, SENT_REPORT_JACK)->texts[0];
    if (strcmp(state, "waiting") == 0) {
        print_line("JACK     waiting for a server");
    } else {
        print_line("JACK     %s at %.0f Hz, period %.0f, priority %.0f, lead %.0f ms", state,
                   FIGURE(RATE, 0), FIGURE(PERIOD, 0), FIGURE(PRIORITY, 0), FIGURE(LEAD_MS, 0));
        print_line("Ports    connections in %.0f, out %.0f; input at %.1f dBFS",
                   FIGURE(CONNECTIONS, 0), FIGURE(CONNECTIONS, 1), FIGURE(INPUT_DB, 0));
        print_line("Latency  capture %.1f ms, playback %.1f ms; our own %.1f ms",
                   FIGURE(LATENCY_MS, 0), FIGURE(LATENCY_MS, 1), FIGURE(LATENCY_MS, 2));
        print_outputs(report);
        print_buses(report);
        print_line("Load     median %.1f%%, high %.1f%%, worst %.1f%%; xruns %.0f, late cues %.0f",
                   FIGURE(LOAD, 0), FIGURE(LOAD, 1), FIGURE(LOAD, 2), FIGURE(XRUNS, 0),
                   FIGURE(LATE_CUES, 0));
    }
    print_line("World    voices %.0f, spheres %.0f; clips take %.1f MB", FIGURE(VOICES, 0),
               FIGURE(SPHERES, 0), FIGURE(CLIP_MEMORY, 0));
#undef FIGURE
}

static void print_member(const struct report_entry *entry)
{
    if (entry->id == SENT_REPORT_POOL && *entry->texts[3] && strcmp(entry->texts[3], "none") != 0)
        print_line("Pool     %-12s generates %s", entry->texts[0], entry->texts[3]);
    else if (entry->id == SENT_REPORT_POOL)
        print_line("Pool     %-12s clips %.0f, %.1f MB", entry->texts[0], entry->numbers[1],
                   entry->numbers[2]);
    if (entry->id == SENT_REPORT_CLIENT)
        print_line("%-8s %-12s %s %s, dropped %.0f", *entry->texts[0] ? "Target" : "Client",
                   *entry->texts[0] ? entry->texts[0] : "(subscribed)", entry->texts[1],
                   entry->texts[2], entry->numbers[3]);
}

static bool is_judged(const struct report *report)
{
    return report_find(report, SENT_REPORT_WARNING_COUNT)->id == SENT_REPORT_WARNING_COUNT;
}

static double count_warnings(const struct report *report)
{
    return report_find(report, SENT_REPORT_WARNING_COUNT)->numbers[0];
}

static void print_for_people(const struct report *report, const char *daemon_name)
{
    print_heading(report, daemon_name);
    putchar('\n');
    print_sound(report);
    for (int i = 0; i < report->count; i++)
        print_member(&report->entries[i]);
    putchar('\n');
    for (int i = 0; i < report->count; i++)
        if (report->entries[i].id == SENT_REPORT_WARNING)
            print_line("! %s: %s.", report->entries[i].texts[1], report->entries[i].texts[2]);
    if (!is_judged(report))
        puts("This daemon does not say whether all is well.");
    else if (count_warnings(report) == 0)
        puts("All is well.");
}

static bool show_status(struct daemon_client *client, const struct invocation *invocation,
                        struct status_request *request)
{
    daemon_client_send_text(client, "/status", NULL);
    if (!daemon_client_read(client, invocation->numbers[OPTION_TIMEOUT], read_report, request))
        return connect_explain_silence(client, request->error);
    if (request->refused)
        return false;
    if (invocation->texts[OPTION_JSON])
        print_json(&request->report);
    else
        print_for_people(&request->report, client->name);
    if (!invocation->texts[OPTION_CHECK])
        return true;
    if (!is_judged(&request->report))
        return error_set(request->error, "the daemon gave no verdict; it may be an older release");
    const double warnings = count_warnings(&request->report);
    return warnings == 0 ||
           error_set(request->error, "%.0f warning%s", warnings, warnings == 1 ? "" : "s");
}

bool verb_status(const struct invocation *invocation, struct error *error)
{
    struct status_request *request = calloc(1, sizeof *request);
    if (!request)
        return error_set(error, "out of memory");
    request->error = error;
    struct daemon_client client = {0};
    const bool done =
        connect_and_ping(&client, invocation, error) && show_status(&client, invocation, request);
    daemon_client_close(&client);
    free(request);
    return done;
}
