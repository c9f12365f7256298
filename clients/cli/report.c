#include "cli/report.h"

#include <stdarg.h>
#include <string.h>

#include "base/utf8.h"
#include "schema/parameter.h"

#define HIGH_LOAD_PERCENT 70
#define CLIPPING_DB (-1.0)

void report_add(struct report *report, const struct message *message)
{
    const int id = sent_find(message->address);
    if (id < 0 || !address_is_under(message->address, "/report") ||
        report->count == REPORT_LINES_MAX)
        return;
    struct report_line *line = &report->lines[report->count++];
    line->id = id;
    for (int i = 0; i < REPORT_VALUES_MAX; i++) {
        line->numbers[i] = number_at(message, i);
        utf8_copy(line->texts[i], REPORT_TEXT_SIZE, text_at(message, i));
    }
}

const struct report_line *report_find(const struct report *report, enum sent_id id)
{
    static const struct report_line none;
    for (int i = 0; i < report->count; i++)
        if (report->lines[i].id == id)
            return &report->lines[i];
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

struct judge {
    const struct report *report;
    finding_sink *sink;
    void *context;
};

__attribute__((format(printf, 2, 3))) static void find(const struct judge *judge,
                                                       const char *format, ...)
{
    char finding[FINDING_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding, sizeof finding, format, arguments);
    va_end(arguments);
    judge->sink(judge->context, finding);
}

static double figure(const struct judge *judge, enum sent_id id, int index)
{
    return report_find(judge->report, id)->numbers[index];
}

static void judge_sound(const struct judge *judge)
{
    const double input_db = figure(judge, SENT_REPORT_INPUT_DB, 0);
    if (input_db < parameter_of_slot(PARAM_AUDIO_GATE_DB)->initial)
        find(
            judge,
            figure(judge, SENT_REPORT_CONNECTIONS, 0) > 0
                ? "The input is silent: play something, or turn its source up"
                : "Nothing is connected to the inputs: connect the music, or set inputs in [jack]");
    if (input_db > CLIPPING_DB)
        find(judge, "The input is at %.1f dBFS and may clip: turn its source down", input_db);
    if (figure(judge, SENT_REPORT_CONNECTIONS, 1) == 0)
        find(judge, "Nothing is connected to the outputs, so clips and birds go unheard: set "
                    "outputs in [jack]");
    if (figure(judge, SENT_REPORT_PRIORITY, 0) == 0)
        find(judge, "The audio thread is not real-time: join the group audio, and run JACK in "
                    "real time");
    if (figure(judge, SENT_REPORT_LOAD, 1) > HIGH_LOAD_PERCENT)
        find(judge, "Mixing takes up to %.0f%% of a period: use fewer voices or a longer period",
             figure(judge, SENT_REPORT_LOAD, 1));
}

static void judge_line(const struct judge *judge, const struct report_line *line)
{
    const double first = line->numbers[0], second = line->numbers[1];
    const char *name = *line->texts[0] ? line->texts[0] : line->texts[1];
    if (line->id == SENT_REPORT_XRUNS && first > 0)
        find(judge, "JACK has had xruns (%.0f): if they go on, lengthen its period", first);
    if (line->id == SENT_REPORT_LATE_CUES && first > 0)
        find(judge, "Sounds have started late (%.0f): if they go on, raise lead_ms in [engine]",
             first);
    if (line->id == SENT_REPORT_DROPS && second > 0)
        find(judge, "Dropped at a limit: %s (%.0f). %s", name, second,
             strcmp(name, "spawns") == 0   ? "Make the box larger, or spawn fewer spheres"
             : strcmp(name, "voices") == 0 ? "Play fewer clips at once"
                                           : "The machine is too busy, or is sent too much");
    if (line->id == SENT_REPORT_REFUSED && first > 0)
        find(judge, "Messages have been refused (%.0f): the daemon's own output says why", first);
    if (line->id == SENT_REPORT_POOL && second == 0)
        find(judge, "The pool %s has no clips: put sound files in its folder, then reload", name);
    if (line->id == SENT_REPORT_CLIENT && strcmp(line->texts[2], "unreachable") == 0)
        find(judge, "The target %s is unreachable: check its host, %s", name, line->texts[1]);
    if (line->id == SENT_REPORT_CLIENT && strcmp(line->texts[2], "failing") == 0)
        find(judge, "Sending to %s fails: check that it is on, and on this network", name);
}

void report_judge(const struct report *report, finding_sink *sink, void *context)
{
    const struct judge judge = {report, sink, context};
    const char *trouble = report_explain_jack(report_find(report, SENT_REPORT_JACK)->texts[0]);
    if (trouble)
        sink(context, trouble);
    else
        judge_sound(&judge);
    for (int i = 0; i < report->count; i++)
        judge_line(&judge, &report->lines[i]);
}
