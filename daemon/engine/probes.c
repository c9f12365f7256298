#include "engine/probes.h"

#include <assert.h>
#include <string.h>

const struct probe *probes_add(struct probes *probes, enum sent_id sent, const char *name,
                               int argument)
{
    assert(probes->count < MODS_MAX && argument < EVENT_NUMBERS_MAX);
    for (const struct probe *probe = probes->first_of_row[sent]; probe; probe = probe->next)
        if (probe->argument == argument && strcmp(probe->name, name) == 0)
            return probe;
    struct probe *probe = &probes->list[probes->count++];
    *probe = (struct probe){
        .sent = sent, .name = name, .argument = argument, .next = probes->first_of_row[sent]};
    probes->first_of_row[sent] = probe;
    return probe;
}

void probes_empty(struct probes *probes)
{
    probes->filled_count = 0;
    for (int i = 0; i < probes->count; i++)
        probes->list[i].is_filled = false;
}

void probes_fill(struct probes *probes, const struct event *event)
{
    if (event->is_forecast)
        return;
    for (struct probe *probe = probes->first_of_row[event->sent]; probe; probe = probe->next) {
        if (probe->is_filled || (*probe->name && strcmp(probe->name, event->name) != 0))
            continue;
        probe->value = event->numbers[probe->argument];
        probe->is_filled = true;
        probes->filled_count++;
    }
}
