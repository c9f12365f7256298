/* Scripts, through the reader into the engine. */
#include "fuzz/rig.h"

#include "control/requests.h"

static void handle_command(void *context, const struct command *command)
{
    engine_handle_command(context, command);
}

static void take(void *context, const struct message *message)
{
    struct rig *rig = context;
    requests_for_engine(engine_settings(rig->engine), message, handle_command, rig->engine);
    rig_run(rig, 1);
}

static void take_and_fire(void *context, const struct message *message)
{
    take(context, message);
    rig_fire(context, message, take);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct text_file file = rig_file(bytes, size);
    struct script script;
    struct error error;
    int next = 0;
    if (script_parse(&script, &file, engine_settings(rig_get()->engine), &rig_get()->learned,
                     &error))
        script_play(&script, &next, INFINITY, take_and_fire, rig_get());
    script_clear(&script);
    return 0;
}
