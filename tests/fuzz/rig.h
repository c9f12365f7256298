/* A running engine and mixer with one pool and one scene, for a fuzzer to feed what it has parsed.
 */
#pragma once

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "control/bindings.h"
#include "control/loaded_config.h"
#include "engine/engine.h"
#include "mixer/mixer.h"

enum { RIG_RATE_HZ = 48000, RIG_HOP_FRAMES = RIG_RATE_HZ / HOPS_PER_SECOND };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

struct rig {
    struct loaded_config loaded_config;
    struct engine_stats engine_stats;
    struct engine_outputs outputs;
    struct engine *engine;
    struct mixer *mixer;
    struct learned_list learned;
    struct bindings bindings;
};

/* The caller frees its bytes. */
static inline struct text_file rig_file(const uint8_t *bytes, size_t size)
{
    struct text_file file = {calloc(size + 1, 1), size};
    if (!file.bytes)
        abort();
    memcpy(file.bytes, bytes, size);
    return file;
}

/* Made once. Its config is named by TERRASONG_FUZZ_CONFIG. */
static inline struct rig *rig_get(void)
{
    static struct rig rig;
    static struct clip_store *store;
    if (rig.engine)
        return &rig;
    enum config_fault fault;
    struct error error;
    struct layout layout;
    store = loaded_config_store_new();
    rig.loaded_config.config =
        config_load(&(struct config_source){getenv("TERRASONG_FUZZ_CONFIG")}, NULL, &fault, &error);
    if (!rig.loaded_config.config ||
        !loaded_config_load(&rig.loaded_config, store, RIG_RATE_HZ, &error) ||
        !output_layout_load(rig.loaded_config.config, RIG_RATE_HZ, &layout, NULL, &error)) {
        fprintf(stderr, "%s\n", error.text);
        abort();
    }
    rig.outputs =
        (struct engine_outputs){ring_new(sizeof(struct event), EVENT_RING_ITEMS),
                                ring_new(sizeof(struct cue), CUE_RING_ITEMS), &rig.engine_stats};
    rig.engine = engine_new(&rig.loaded_config.engine_config, RIG_RATE_HZ, rig.outputs);
    struct command take_all = {.id = COMMAND_DEMAND};
    memset(take_all.demand.taken, true, sizeof take_all.demand.taken);
    engine_handle_command(rig.engine, &take_all);
    rig.mixer = mixer_new(&layout, NULL, RIG_RATE_HZ, 0, 0);
    bindings_configure(&rig.bindings, engine_settings(rig.engine), &rig.learned);
    return &rig;
}

/* Fires the rig's bindings, as a controller's message does. */
static inline void rig_fire(struct rig *rig, const struct message *message, message_sink *sink)
{
    struct gesture gesture;
    struct error error;
    gesture_of_osc(&gesture, message);
    bindings_fire(&rig->bindings, &gesture, &(struct firing){.sink = sink, .context = rig}, &error);
}

/* Whatever it was told, the engine sends finite numbers and the mixer stays within full scale. */
static inline void rig_run(struct rig *rig, int hops)
{
    static const float silence[RIG_HOP_FRAMES];
    float left[RIG_HOP_FRAMES], right[RIG_HOP_FRAMES];
    while (hops--) {
        engine_hop(rig->engine, silence, silence);
        mixer_run(rig->mixer, rig->outputs.cues, NULL, NULL, (float *[]){left, right},
                  RIG_HOP_FRAMES);
        for (int i = 0; i < RIG_HOP_FRAMES; i++)
            if (!(fabsf(left[i]) <= 1 && fabsf(right[i]) <= 1))
                abort();
        for (struct event event; ring_pop(rig->outputs.events, &event);)
            for (int i = 0; event.kind == EVENT_MESSAGE && i < EVENT_NUMBERS_MAX; i++)
                if (!isfinite(event.numbers[i])) {
                    fprintf(stderr, "%s is not finite\n", sent_rows[event.sent].address);
                    abort();
                }
    }
}
