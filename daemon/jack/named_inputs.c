#include "jack/named_inputs.h"

#include <stdio.h>
#include <unistd.h>

#include "base/log.h"

enum { CALLBACK_POLL_US = 200 };

bool named_inputs_start_files(struct named_inputs *inputs, const struct named_files *files,
                              int rate_hz, struct error *error)
{
    named_inputs_end_files(inputs);
    inputs->files = files;
    for (int i = 0; i < files->count; i++) {
        inputs->file_inputs[i] = file_input_new(files->list[i].path, rate_hz, error);
        if (!inputs->file_inputs[i])
            return false;
    }
    return true;
}

void named_inputs_end_files(struct named_inputs *inputs)
{
    for (int i = 0; i < INPUTS_MAX; i++) {
        file_input_free(inputs->file_inputs[i]);
        inputs->file_inputs[i] = NULL;
    }
}

void named_inputs_rejoin(struct named_inputs *inputs)
{
    for (int member = 0; member < INPUTS_MAX; member++) {
        struct named_input *input = &inputs->members[member];
        input->is_open = false;
        input->was_tried = false;
        input->ports[0] = input->ports[1] = NULL;
    }
}

static void unregister_ports(struct named_input *input, jack_client_t *jack)
{
    for (int channel = 0; channel < 2; channel++) {
        if (input->ports[channel])
            jack_port_unregister(jack, input->ports[channel]);
        input->ports[channel] = NULL;
    }
}

void named_inputs_open(struct named_inputs *inputs, int member, jack_client_t *jack,
                       struct engine_inbox *inbox)
{
    struct named_input *input = &inputs->members[member];
    input->was_tried = true;
    input->declared_frames = 0;
    for (int channel = 0; channel < 2; channel++) {
        char name[NAME_SIZE + sizeof "_1"];
        snprintf(name, sizeof name, "%s_%d", input->name, channel + 1);
        input->ports[channel] =
            jack_port_register(jack, name, JACK_DEFAULT_AUDIO_TYPE, JackPortIsInput, 0);
        if (!input->ports[channel]) {
            log_print(LOG_LEVEL_ERROR,
                      "JACK refuses the port %s; start the server with a higher --port-max", name);
            unregister_ports(input, jack);
            return;
        }
    }
    input->file = named_files_find(inputs->files, input->name);
    engine_inbox_pin_named(inbox, member);
    input->is_open = true;
}

void named_inputs_close(struct named_inputs *inputs, int member, jack_client_t *jack,
                        const _Atomic bool *in_callback)
{
    struct named_input *input = &inputs->members[member];
    input->was_tried = false;
    if (!atomic_exchange(&input->is_open, false))
        return;
    while (*in_callback)
        usleep(CALLBACK_POLL_US);
    unregister_ports(input, jack);
}

void named_inputs_begin_period(struct named_inputs *inputs, int frames)
{
    for (int member = 0; member < INPUTS_MAX; member++) {
        struct named_input *input = &inputs->members[member];
        const bool is_open = input->is_open;
        for (int channel = 0; channel < 2; channel++)
            input->buffers[channel] =
                is_open ? jack_port_get_buffer(input->ports[channel], frames) : NULL;
    }
}

bool named_inputs_push(struct named_inputs *inputs, const struct input_block *main_block,
                       int offset, struct engine_inbox *inbox)
{
    const bool main_block_fits = ring_room(inbox->input) > 0;
    const int frames = main_block->frames;
    bool whole = true;
    struct named_block block;
    block.frame = main_block->frame;
    for (int member = 0; member < INPUTS_MAX; member++) {
        const struct named_input *input = &inputs->members[member];
        if (!input->buffers[0] || !input->buffers[1])
            continue;
        if (input->file >= 0) {
            whole &= file_input_take(inputs->file_inputs[input->file], block.samples[0],
                                     block.samples[1], frames);
        } else {
            for (int channel = 0; channel < 2; channel++)
                memcpy(block.samples[channel], input->buffers[channel] + offset,
                       (size_t)frames * sizeof(float));
        }
        if (main_block_fits)
            ring_push(inbox->named[member], &block);
    }
    return whole;
}
