#include "jack/prepare.h"

#include <assert.h>
#include <stdio.h>

#include "config/output_layout.h"
#include "files/sofa.h"
#include "schema/buses.h"

bool prepare_process(struct process *process, const struct client_setup *setup, int rate_hz,
                     int64_t first_frame, struct error *error)
{
    struct layout layout;
    struct hrtf *head;
    mixer_free(process->mixer);
    file_input_free(process->file_input);
    process->mixer = NULL;
    process->file_input = NULL;
    process->rate_hz = 0;
    if (first_frame < 0)
        return error_set(error, "out of memory");
    if (!output_layout_load(setup->config, rate_hz, &layout, &head, error))
        return false;
    const int bus_count = buses_count(&setup->config->settings);
    process->mixer = mixer_new(&layout, head, rate_hz, first_frame, bus_count);
    sofa_free(head);
    if (!process->mixer)
        return error_set(error, "out of memory");
    if (setup->input_path &&
        !(process->file_input = file_input_new(setup->input_path, rate_hz, error)))
        return false;
    if (!named_inputs_start_files(&process->named_inputs, setup->named_files, rate_hz, error))
        return false;
    assert(layout.channels <= CHANNELS_MAX);
    if (!process->channels) { /* The layout never changes, and a paused callback reads this. */
        process->channels = layout.channels;
        process->output_count = (1 + bus_count) * layout.channels;
    }
    process->rate_hz = rate_hz;
    process->frame = process->first_frame = first_frame;
    process->ready_rate_hz = rate_hz;
    return true;
}

static bool register_ports(jack_client_t *jack, const char *prefix, unsigned long flags,
                           jack_port_t **ports, int count, struct error *error)
{
    for (int i = 0; i < count; i++) {
        char name[2 * NAME_SIZE];
        snprintf(name, sizeof name, "%s_%d", prefix, i + 1);
        ports[i] = jack_port_register(jack, name, JACK_DEFAULT_AUDIO_TYPE, flags, 0);
        if (!ports[i])
            return error_set(
                error, "JACK refuses the port %s; start the server with a higher --port-max", name);
    }
    return true;
}

static bool register_outputs(struct process *process, const struct settings *settings,
                             struct error *error)
{
    for (int first = 0; first < process->output_count; first += process->channels)
        if (!register_ports(process->jack, buses_set_name(settings, first / process->channels),
                            JackPortIsOutput, process->outputs + first, process->channels, error))
            return false;
    return true;
}

bool prepare_ports(struct process *process, const struct client_setup *setup, struct error *error)
{
    jack_client_t *jack = process->jack;
    if (!register_ports(jack, "in", JackPortIsInput, process->inputs, INPUT_PORTS, error) ||
        !register_outputs(process, &setup->config->settings, error))
        return false;
    process->midi_input =
        jack_port_register(jack, "midi_in", JACK_DEFAULT_MIDI_TYPE, JackPortIsInput, 0);
    if (!process->midi_input)
        return error_set(
            error, "JACK refuses the port midi_in; start the server with a higher --port-max");
    if (!leader_join(&process->leader, jack, setup->steady_board))
        return error_set(
            error, "JACK refuses the port midi_out; start the server with a higher --port-max");
    return true;
}
