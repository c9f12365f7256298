#include "cli/report.h"

#include <string.h>

#include "base/utf8.h"
#include "net/received.h"
#include "schema/filter.h"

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
