/* Reads the files of a render's named inputs, a hop at a time. */
#pragma once

#include "config/named_files.h"
#include "engine/engine.h"
#include "files/sound_reader.h"

/* Starts zeroed. */
struct render_inputs {
    const struct named_files *files;
    struct render_input {
        struct sound_reader *reader; /* NULL once the file has ended */
        int frames;                  /* that the file gave for this hop */
        float samples[2][HOP_FRAMES_MAX];
    } list[INPUTS_MAX];
};

/* `render_inputs_close` follows either way. */
bool render_inputs_open(struct render_inputs *inputs, const struct named_files *files, int rate_hz,
                        struct error *error);
void render_inputs_close(struct render_inputs *inputs);

/* What the longest file's header claims. */
double render_inputs_claimed_seconds(const struct render_inputs *inputs);

/* Reads the next hop; silence follows a file's end. Returns the most frames that any file gave, or
 * -1 for a damaged one. */
int render_inputs_read(struct render_inputs *inputs, int hop_frames, struct error *error);

/* Hands that hop to the engine. */
void render_inputs_feed(const struct render_inputs *inputs, struct engine *engine);
