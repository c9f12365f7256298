/* terrasong status: the daemon's health for an operator, or as JSON. */
#include <stdlib.h>
#include <string.h>

#include "base/decimal.h"
#include "base/numbers.h"
#include "base/tokens.h"
#include "cli/printing.h"
#include "cli/report.h"
#include "cli/verbs.h"
#include "schema/text_forms.h"

struct asking {
    struct report report;
    struct error *error;
    bool refused;
};

static bool read_report(void *context, const struct message *message)
{
    struct asking *asking = context;
    report_add(&asking->report, message);
    asking->refused = message_is_fail(message, "/status", asking->error);
    return asking->refused || message_is_done(message, "/status");
}

static void print_json_text(const char *text)
{
    char quoted[QUOTED_SIZE(FINDING_SIZE)];
    token_quote(quoted, text);
    fputs(quoted, stdout);
}

/* One value stands bare; several make an object, with the table's names as keys. */
static void print_json_line(const struct report_line *line)
{
    const struct sent_row *row = &sent_rows[line->id];
    const int count = MIN((int)strlen(row->types), REPORT_VALUES_MAX);
    const char *names = row->names, *name;
    for (int i = 0; i < count; i++) {
        const int length = (int)list_next(&names, " ", &name);
        char number[DECIMAL_SIZE];
        decimal_of_float((float)line->numbers[i], number);
        if (count > 1)
            printf("%s\"%.*s\": ", i ? ", " : "{", length, name);
        if (row->types[i] == 's')
            print_json_text(line->texts[i]);
        else if (row->types[i] == 'i')
            printf("%.0f", line->numbers[i]);
        else
            fputs(number, stdout);
    }
    fputs(count > 1 ? "}" : "", stdout);
}

static void print_json_finding(void *context, const char *finding)
{
    int *count = context;
    fputs((*count)++ ? ",\n    " : "\n    ", stdout);
    print_json_text(finding);
}

static void print_json(const struct report *report)
{
    puts("{");
    for (enum sent_id id = 0; id < SENT_COUNT; id++) {
        const bool repeats =
            id == SENT_REPORT_DROPS || id == SENT_REPORT_POOL || id == SENT_REPORT_CLIENT;
        int count = 0;
        if (!address_is_under(sent_rows[id].address, "/report"))
            continue;
        printf("  \"%s\": %s", sent_rows[id].address + strlen("/report/"), repeats ? "[" : "");
        for (int i = 0; i < report->count && (repeats || !count); i++)
            if (report->lines[i].id == id) {
                fputs(!repeats ? "" : count ? ",\n    " : "\n    ", stdout);
                print_json_line(&report->lines[i]);
                count++;
            }
        puts(repeats ? "]," : count ? "," : "null,");
    }
    fputs("  \"warnings\": [", stdout);
    report_judge(report, print_json_finding, &(int){0});
    puts("]\n}");
}

static void print_heading(const struct report *report, const char *place)
{
    const long long seconds =
        (long long)CLAMP(report_find(report, SENT_REPORT_UPTIME)->numbers[0], 0, 1e12);
    char days[DECIMAL_SIZE] = "";
    if (seconds >= 86400)
        snprintf(days, sizeof days, "%lld d ", seconds / 86400);
    print_line("terrasongd %s at %s, up %s%lld:%02lld:%02lld",
               report_find(report, SENT_REPORT_VERSION)->texts[0], place, days, seconds / 3600 % 24,
               seconds / 60 % 60, seconds % 60);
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
        print_line("Load     median %.1f%%, high %.1f%%, worst %.1f%%; xruns %.0f, late cues %.0f",
                   FIGURE(LOAD, 0), FIGURE(LOAD, 1), FIGURE(LOAD, 2), FIGURE(XRUNS, 0),
                   FIGURE(LATE_CUES, 0));
    }
    print_line("World    voices %.0f, spheres %.0f; clips take %.1f MB", FIGURE(VOICES, 0),
               FIGURE(SPHERES, 0), FIGURE(CLIP_MEMORY, 0));
#undef FIGURE
}

static void print_member(const struct report_line *line)
{
    if (line->id == SENT_REPORT_POOL)
        print_line("Pool     %-12s clips %.0f, %.1f MB", line->texts[0], line->numbers[1],
                   line->numbers[2]);
    if (line->id == SENT_REPORT_CLIENT)
        print_line("%-8s %-12s %s %s, dropped %.0f", *line->texts[0] ? "Target" : "Client",
                   *line->texts[0] ? line->texts[0] : "(subscribed)", line->texts[1],
                   line->texts[2], line->numbers[3]);
}

static void print_finding(void *context, const char *finding)
{
    ++*(int *)context;
    print_line("! %s.", finding);
}

static void print_for_people(const struct report *report, const char *place)
{
    int findings = 0;
    print_heading(report, place);
    putchar('\n');
    print_sound(report);
    for (int i = 0; i < report->count; i++)
        print_member(&report->lines[i]);
    putchar('\n');
    report_judge(report, print_finding, &findings);
    if (!findings)
        puts("All is well.");
}

bool verb_status(const struct invocation *invocation, struct error *error)
{
    struct link link;
    if (!link_connect(&link, invocation, error))
        return false;
    struct asking *asking = calloc(1, sizeof *asking);
    bool done = asking || error_set(error, "out of memory");
    if (asking) {
        asking->error = error;
        link_send_text(&link, "/status", NULL);
        done = link_read(&link, link.timeout_seconds, read_report, asking)
                   ? !asking->refused
                   : link_explain_silence(&link, error);
        if (done && invocation->texts[OPTION_JSON])
            print_json(&asking->report);
        else if (done)
            print_for_people(&asking->report, link.name);
    }
    free(asking);
    link_close(&link);
    return done;
}
