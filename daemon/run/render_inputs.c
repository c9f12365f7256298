#include "run/render_inputs.h"

#include "base/numbers.h"

bool render_inputs_open(struct render_inputs *inputs, const struct named_files *files, int rate_hz,
                        struct error *error)
{
    inputs->files = files;
    for (int i = 0; i < files->count; i++) {
        inputs->list[i].reader = sound_reader_open(files->list[i].path, rate_hz, error);
        if (!inputs->list[i].reader)
            return error_locate(error, "%s", files->list[i].path);
    }
    return true;
}

void render_inputs_close(struct render_inputs *inputs)
{
    for (int i = 0; i < INPUTS_MAX; i++)
        sound_reader_close(inputs->list[i].reader);
}

double render_inputs_claimed_seconds(const struct render_inputs *inputs)
{
    double longest_s = 0;
    for (int i = 0; i < inputs->files->count; i++)
        longest_s = MAX(longest_s, sound_reader_claimed_seconds(inputs->list[i].reader));
    return longest_s;
}

static bool read_hop(struct render_input *input, int hop_frames, struct error *error)
{
    input->frames = 0;
    if (!input->reader)
        return true;
    input->frames =
        sound_reader_read(input->reader, input->samples[0], input->samples[1], hop_frames, error);
    if (input->frames < 0)
        return false;
    if (input->frames == hop_frames)
        return true;
    for (int channel = 0; channel < 2; channel++)
        memset(input->samples[channel] + input->frames, 0,
               (size_t)(hop_frames - input->frames) * sizeof(float));
    sound_reader_close(input->reader);
    input->reader = NULL;
    return true;
}

int render_inputs_read(struct render_inputs *inputs, int hop_frames, struct error *error)
{
    int most_frames = 0;
    for (int i = 0; i < inputs->files->count; i++) {
        if (!read_hop(&inputs->list[i], hop_frames, error)) {
            error_locate(error, "%s", inputs->files->list[i].path);
            return -1;
        }
        most_frames = MAX(most_frames, inputs->list[i].frames);
    }
    return most_frames;
}

void render_inputs_feed(const struct render_inputs *inputs, struct engine *engine)
{
    for (int i = 0; i < inputs->files->count; i++) {
        const struct render_input *input = &inputs->list[i];
        const int member =
            settings_find(engine_settings(engine), SCOPE_INPUT, inputs->files->list[i].name);
        if (member >= 0 && input->frames > 0)
            engine_feed_input(engine, member, input->samples[0], input->samples[1]);
    }
}
