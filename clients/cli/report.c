#include "cli/report.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/utf8.h"
#include "net/received.h"
#include "schema/filter.h"
#include "schema/parameter.h"

#define HIGH_LOAD_PERCENT 70
#define CLIPPING_DB (-1.0)

void report_add(struct report *report, const struct message *message)
{
    const int id = sent_find(message->address);
    if (id < 0 || !address_is_under(message->address, "/report") ||
        report->count == REPORT_ENTRIES_MAX)
        return;
    struct report_entry *entry = &report->entries[report->count++];
    entry->id = id;
    for (int i = 0; i < REPORT_VALUES_MAX; i++) {
        entry->numbers[i] = received_number(message, i);
        utf8_copy(entry->texts[i], REPORT_TEXT_SIZE, received_text(message, i));
    }
}

const struct report_entry *report_find(const struct report *report, enum sent_id id)
{
    static const struct report_entry none;
    for (int i = 0; i < report->count; i++)
        if (report->entries[i].id == id)
            return &report->entries[i];
    return &none;
}

const char *report_explain_jack(const char *state)
{
    if (strcmp(state, "waiting") == 0)
        return "JACK is away: start a JACK server, or under PipeWire run `pw-jack terrasongd`";
    if (strcmp(state, "stalled") == 0)
        return "JACK has stalled: its server runs no cycles, so restart it";
    if (strcmp(state, "freewheeling") == 0)
        return "JACK is freewheeling, as in a DAW's export: the world waits until that ends";
    return NULL;
}

struct diagnosis {
    const struct report *report;
    warning_sink *sink;
    void *context;
};

__attribute__((format(printf, 2, 3))) static void add_warning(const struct diagnosis *diagnosis,
                                                              const char *format, ...)
{
    char warning[WARNING_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning, sizeof warning, format, arguments);
    va_end(arguments);
    diagnosis->sink(diagnosis->context, warning);
}

static double figure(const struct diagnosis *diagnosis, enum sent_id id, int index)
{
    assert(index < REPORT_VALUES_MAX);
    return report_find(diagnosis->report, id)->numbers[index];
}

static void diagnose_audio(const struct diagnosis *diagnosis)
{
    const double input_db = figure(diagnosis, SENT_REPORT_INPUT_DB, 0);
    if (input_db < parameter_of_slot(PARAM_AUDIO_GATE_DB)->initial)
        add_warning(
            diagnosis,
            figure(diagnosis, SENT_REPORT_CONNECTIONS, 0) > 0
                ? "The input is silent: play something, or turn its source up"
                : "Nothing is connected to the inputs: connect the music, or set inputs in [jack]");
    if (input_db > CLIPPING_DB)
        add_warning(diagnosis, "The input is at %.1f dBFS and may clip: turn its source down",
                    input_db);
    if (figure(diagnosis, SENT_REPORT_CONNECTIONS, 1) == 0)
        add_warning(diagnosis,
                    "Nothing is connected to the outputs, so clips and birds go unheard: set "
                    "outputs in [jack]");
    if (figure(diagnosis, SENT_REPORT_PRIORITY, 0) == 0)
        add_warning(diagnosis,
                    "The audio thread is not real-time: join the group audio, and run JACK in "
                    "real time");
    if (figure(diagnosis, SENT_REPORT_LOAD, 1) > HIGH_LOAD_PERCENT)
        add_warning(diagnosis,
                    "Mixing takes up to %.0f%% of a period: use fewer voices or a longer period",
                    figure(diagnosis, SENT_REPORT_LOAD, 1));
}

static const char *remedy_for_drops(const char *what)
{
    if (strcmp(what, "spawns") == 0)
        return "Make the box larger, or spawn fewer spheres";
    if (strcmp(what, "voices") == 0)
        return "Play fewer clips at once";
    return "The machine is too busy, or is sent too much";
}

static void diagnose_entry(const struct diagnosis *diagnosis, const struct report_entry *entry)
{
    const double first = entry->numbers[0], second = entry->numbers[1];
    const char *name = *entry->texts[0] ? entry->texts[0] : entry->texts[1];
    if (entry->id == SENT_REPORT_XRUNS && first > 0)
        add_warning(diagnosis, "JACK has had xruns (%.0f): if they go on, lengthen its period",
                    first);
    if (entry->id == SENT_REPORT_LATE_CUES && first > 0)
        add_warning(diagnosis,
                    "Sounds have started late (%.0f): if they go on, raise lead_ms in [engine]",
                    first);
    if (entry->id == SENT_REPORT_DROPS && second > 0)
        add_warning(diagnosis, "Dropped at a limit: %s (%.0f). %s", name, second,
                    remedy_for_drops(name));
    if (entry->id == SENT_REPORT_REFUSED && first > 0)
        add_warning(diagnosis,
                    "Messages have been refused (%.0f): the daemon's own output says why", first);
    if (entry->id == SENT_REPORT_POOL && second == 0)
        add_warning(diagnosis,
                    "The pool %s has no clips: put sound files in its folder, then reload", name);
    if (entry->id == SENT_REPORT_CLIENT && strcmp(entry->texts[2], "unreachable") == 0)
        add_warning(diagnosis, "The target %s is unreachable: check its host, %s", name,
                    entry->texts[1]);
    if (entry->id == SENT_REPORT_CLIENT && strcmp(entry->texts[2], "failing") == 0)
        add_warning(diagnosis, "Sending to %s fails: check that it is on, and on this network",
                    name);
}

void report_diagnose(const struct report *report, warning_sink *sink, void *context)
{
    const struct diagnosis diagnosis = {.report = report, .sink = sink, .context = context};
    const char *alert = report_explain_jack(report_find(report, SENT_REPORT_JACK)->texts[0]);
    if (alert)
        sink(context, alert);
    else
        diagnose_audio(&diagnosis);
    for (int i = 0; i < report->count; i++)
        diagnose_entry(&diagnosis, &report->entries[i]);
}
