#include "jack/autoconnect.h"

#include <stdio.h>
#include <string.h>

#include "base/monotonic.h"
#include "base/random.h"
#include "jack/port_list.h"

/* A program that quits loses its connections first and its ports a moment later. Only a port that
 * is still there after this long was disconnected on purpose. */
#define DECLINE_S 1.0

enum { MIDI_OUTPUT_PORT = -2, MIDI_INPUT_PORT = -1 };

/* The named inputs have two numbers each, well below those of MIDI. */
enum { NAMED_PORTS_END = -16, FIRST_NAMED_PORT = NAMED_PORTS_END - INPUTS_MAX * INPUT_PORTS };

static int first_port_of_input(int member)
{
    return FIRST_NAMED_PORT + member * INPUT_PORTS;
}

static jack_port_t *our_port(const struct process *process, int port)
{
    if (port < NAMED_PORTS_END) {
        const int index = port - FIRST_NAMED_PORT;
        return process->named_inputs.members[index / INPUT_PORTS].ports[index % INPUT_PORTS];
    }
    if (port == MIDI_OUTPUT_PORT)
        return process->leader.midi_output;
    if (port == MIDI_INPUT_PORT)
        return process->midi_input;
    return port < INPUT_PORTS ? process->inputs[port] : process->outputs[port - INPUT_PORTS];
}

/* Forgets the oldest patch by hand whose other port is away. False if there is none. */
static bool make_room(struct autoconnect *autoconnect)
{
    for (int i = 0; i < autoconnect->count; i++) {
        struct patch *patch = &autoconnect->patches[i];
        if (!patch->by_pattern && patch->state == PATCH_WANTED) {
            autoconnect->count--;
            memmove(patch, patch + 1, (size_t)(autoconnect->count - i) * sizeof *patch);
            return true;
        }
    }
    return false;
}

/* Finds the patch, or adds it. NULL when there is no room. */
static struct patch *remember(struct autoconnect *autoconnect, int port, const char *other,
                              bool by_pattern)
{
    for (struct patch *patch = autoconnect->patches;
         patch < autoconnect->patches + autoconnect->count; patch++)
        if (patch->port == port && strcmp(patch->other, other) == 0)
            return patch;
    if (autoconnect->count == PATCHES_MAX && !make_room(autoconnect))
        return NULL;
    struct patch *patch = &autoconnect->patches[autoconnect->count++];
    *patch = (struct patch){
        .port = port, .state = by_pattern ? PATCH_WANTED : PATCH_MADE, .by_pattern = by_pattern};
    snprintf(patch->other, sizeof patch->other, "%s", other);
    return patch;
}

/* The ports that match take ours in turn, each pattern giving at most one round. A plain name keeps
 * its turn even while it is absent, so that left stays left. */
static struct unmatched_item match_patterns(struct autoconnect *autoconnect,
                                            const struct process *process, const char *list,
                                            int first, int ours)
{
    const bool for_inputs = first < INPUT_PORTS;
    struct unmatched_item unmatched = {0};
    if (!*list)
        return unmatched;
    const char *none = NULL;
    const char **names = jack_get_ports(process->jack, NULL, JACK_DEFAULT_AUDIO_TYPE,
                                        for_inputs ? JackPortIsOutput : JackPortIsInput);
    const struct port_choice choice = {.jack = process->jack, .names = names ? names : &none};
    int turn = 0;
    for (struct port_item item = {0}; port_list_next(list, &choice, &item);) {
        int found = 0;
        for (const char **name = choice.names; *name && found < ours; name++) {
            if (!port_item_matches(&item, &choice, *name))
                continue;
            struct patch *patch = remember(autoconnect, first + (turn + found) % ours, *name, true);
            found++;
            if (patch)
                patch->matched = true;
        }
        turn += found;
        if (found == 0 && port_item_is_plain_name(&item))
            turn++;
        if (found == 0 && !unmatched.length)
            unmatched = (struct unmatched_item){.start = (uint16_t)item.start,
                                                .length = (uint16_t)item.length};
    }
    jack_free(names);
    return unmatched;
}

/* Every port that matches is connected, since JACK merges MIDI. */
static void match_midi_patterns(struct autoconnect *autoconnect, const struct process *process,
                                int port, const char *list)
{
    if (!*list)
        return;
    const char **names =
        jack_get_ports(process->jack, NULL, JACK_DEFAULT_MIDI_TYPE,
                       port == MIDI_INPUT_PORT ? JackPortIsOutput : JackPortIsInput);
    const struct port_choice choice = {.jack = process->jack, .names = names};
    for (struct port_item item = {0}; names && port_list_next(list, &choice, &item);) {
        for (const char **name = names; *name; name++) {
            if (!port_item_matches(&item, &choice, *name))
                continue;
            struct patch *patch = remember(autoconnect, port, *name, true);
            if (patch)
                patch->matched = true;
        }
    }
    jack_free(names);
}

/* Remembers the connections of our ports from `first` up to `end`, and counts them. */
static int note_connections(struct autoconnect *autoconnect, const struct process *process,
                            int first, int end)
{
    int count = 0;
    for (int port = first; port < end; port++) {
        const char **names = jack_port_get_connections(our_port(process, port));
        if (port >= INPUT_PORTS)
            process->live_stats->output_is_connected[port - INPUT_PORTS] = names && *names;
        for (const char **name = names; name && *name; name++) {
            remember(autoconnect, port, *name, false);
            count++;
        }
        jack_free(names);
    }
    return count;
}

static int rewire(const struct patch *patch, const struct process *process,
                  int (*change)(jack_client_t *, const char *, const char *))
{
    const char *ours = jack_port_name(our_port(process, patch->port));
    const bool is_input = jack_port_flags(our_port(process, patch->port)) & JackPortIsInput;
    return is_input ? change(process->jack, patch->other, ours)
                    : change(process->jack, ours, patch->other);
}

/* Returns whether the patch is still worth remembering; sets `*unsettled` if it needs another look.
 */
static bool poll_patch(struct patch *patch, const struct process *process, bool *unsettled)
{
    const bool exists = jack_port_by_name(process->jack, patch->other) != NULL;
    const bool connected =
        exists && jack_port_connected_to(our_port(process, patch->port), patch->other) > 0;
    if (patch->by_pattern && !patch->matched) {
        /* It is kept until its connection has gone, or that would pass for one made by hand. */
        if (connected)
            rewire(patch, process, jack_disconnect);
        *unsettled |= connected;
        return connected;
    }
    if (!exists && patch->state == PATCH_DECLINED)
        return false;
    if (connected || !exists) {
        patch->state = connected ? PATCH_MADE : PATCH_WANTED;
    } else if (patch->state == PATCH_WANTED) {
        /* It fails until the port's client is active. Once made, it may take a period to show. */
        rewire(patch, process, jack_connect);
        *unsettled = true;
    } else if (patch->state == PATCH_MADE) {
        patch->state = PATCH_LOOSE;
        patch->loose_s = monotonic_seconds();
    } else if (patch->state == PATCH_LOOSE && monotonic_seconds() > patch->loose_s + DECLINE_S) {
        patch->state = PATCH_DECLINED;
    }
    *unsettled |= patch->state == PATCH_LOOSE;
    return patch->by_pattern || patch->state != PATCH_DECLINED;
}

static uint64_t hash_of(const char *port_name)
{
    return random_stream(0, port_name).key;
}

void autoconnect_note_new_port(struct autoconnect *autoconnect, const char *name)
{
    const uint64_t hash = hash_of(name);
    ring_push(autoconnect->new_ports, &hash);
}

/* A program can restart between two looks, which would pass for a disconnection by hand. */
static void welcome_new_ports(struct autoconnect *autoconnect)
{
    for (uint64_t hash; ring_pop(autoconnect->new_ports, &hash);)
        for (int i = 0; i < autoconnect->count; i++)
            if (hash_of(autoconnect->patches[i].other) == hash)
                autoconnect->patches[i].state = PATCH_WANTED;
}

static void forget_patches_of_input(struct autoconnect *autoconnect, int member)
{
    const int first = first_port_of_input(member);
    int kept = 0;
    for (int i = 0; i < autoconnect->count; i++) {
        const int port = autoconnect->patches[i].port;
        if (port < first || port >= first + INPUT_PORTS)
            autoconnect->patches[kept++] = autoconnect->patches[i];
    }
    autoconnect->count = kept;
}

/* All that have gone are closed first, since a name may have moved to another member. */
static void follow_named_inputs(struct autoconnect *autoconnect, struct process *process)
{
    struct named_inputs *inputs = &process->named_inputs;
    for (int member = 0; member < INPUTS_MAX; member++) {
        const char *name = autoconnect->patterns.named[member].name;
        if (strcmp(inputs->members[member].name, name) == 0)
            continue;
        forget_patches_of_input(autoconnect, member);
        named_inputs_close(inputs, member, process->jack, &process->in_callback);
        memcpy(inputs->members[member].name, name, NAME_SIZE);
    }
    for (int member = 0; member < INPUTS_MAX; member++) {
        const struct named_input *input = &inputs->members[member];
        if (!*input->name || input->was_tried)
            continue;
        named_inputs_open(inputs, member, process->jack, process->engine_inbox);
        if (!input->is_open)
            forget_patches_of_input(autoconnect, member);
    }
}

static void match_named_input(struct autoconnect *autoconnect, const struct process *process,
                              int member)
{
    const int first = first_port_of_input(member);
    struct unmatched_item unmatched = {0};
    int connections = 0;
    if (process->named_inputs.members[member].is_open) {
        unmatched = match_patterns(autoconnect, process, autoconnect->patterns.named[member].ports,
                                   first, INPUT_PORTS);
        connections = note_connections(autoconnect, process, first, first + INPUT_PORTS);
    }
    process->live_stats->unmatched_named[member] = unmatched;
    process->live_stats->named_connections[member] = connections;
}

bool autoconnect_poll(struct autoconnect *autoconnect, struct process *process)
{
    bool unsettled = false;
    int kept = 0;
    follow_named_inputs(autoconnect, process);
    welcome_new_ports(autoconnect);
    for (int i = 0; i < autoconnect->count; i++)
        autoconnect->patches[i].matched = false;
    process->live_stats->unmatched_input =
        match_patterns(autoconnect, process, autoconnect->patterns.inputs, 0, INPUT_PORTS);
    process->live_stats->unmatched_output = match_patterns(
        autoconnect, process, autoconnect->patterns.outputs, INPUT_PORTS, process->channels);
    for (int member = 0; member < INPUTS_MAX; member++)
        match_named_input(autoconnect, process, member);
    match_midi_patterns(autoconnect, process, MIDI_INPUT_PORT, autoconnect->patterns.midi_inputs);
    match_midi_patterns(autoconnect, process, MIDI_OUTPUT_PORT, autoconnect->patterns.midi_outputs);
    for (int bus = 0; (bus + 1) * process->channels < process->output_count; bus++)
        process->live_stats->unmatched_bus_ports[bus] =
            match_patterns(autoconnect, process, autoconnect->patterns.buses[bus],
                           INPUT_PORTS + (bus + 1) * process->channels, process->channels);
    note_connections(autoconnect, process, MIDI_OUTPUT_PORT, MIDI_INPUT_PORT + 1);
    process->live_stats->input_connections = note_connections(autoconnect, process, 0, INPUT_PORTS);
    process->live_stats->output_connections =
        note_connections(autoconnect, process, INPUT_PORTS, INPUT_PORTS + process->output_count);
    for (int i = 0; i < autoconnect->count; i++)
        if (poll_patch(&autoconnect->patches[i], process, &unsettled))
            autoconnect->patches[kept++] = autoconnect->patches[i];
    autoconnect->count = kept;
    return unsettled;
}

void autoconnect_rejoin(struct autoconnect *autoconnect)
{
    for (int i = 0; i < autoconnect->count; i++)
        if (autoconnect->patches[i].state != PATCH_DECLINED)
            autoconnect->patches[i].state = PATCH_WANTED;
}

void autoconnect_read_patterns(struct port_patterns *patterns, const struct settings *settings)
{
    snprintf(patterns->inputs, sizeof patterns->inputs, "%s",
             settings_text(settings, PARAM_JACK_INPUTS));
    snprintf(patterns->outputs, sizeof patterns->outputs, "%s",
             settings_text(settings, PARAM_JACK_OUTPUTS));
    snprintf(patterns->midi_inputs, sizeof patterns->midi_inputs, "%s",
             settings_text(settings, PARAM_JACK_MIDI_INPUTS));
    for (int bus = 0; bus < BUSES_MAX; bus++)
        snprintf(patterns->buses[bus], sizeof patterns->buses[bus], "%s",
                 settings_text(settings, PARAM_BUS_PORTS + bus));
    for (int member = 0; member < INPUTS_MAX; member++) {
        struct named_patterns *named = &patterns->named[member];
        memcpy(named->name, settings->names[SCOPE_INPUT][member], NAME_SIZE);
        snprintf(named->ports, sizeof named->ports, "%s",
                 settings_text(settings, PARAM_INPUT_PORTS + member));
    }
    snprintf(patterns->midi_outputs, sizeof patterns->midi_outputs, "%s",
             settings_text(settings, PARAM_JACK_MIDI_OUTPUTS));
}
