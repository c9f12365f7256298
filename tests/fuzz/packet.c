/* Packets, through the decoder and the validator into the engine. */
#include "fuzz/rig.h"

#include "control/requests.h"
#include "schema/validator.h"

static void handle_command(void *context, const struct command *command)
{
    engine_handle_command(context, command);
}

static void take(void *context, const struct message *message)
{
    struct rig *rig = context;
    const struct settings *settings = engine_settings(rig->engine);
    struct command command = {0};
    struct error error;
    if (!requests_for_engine(settings, message, handle_command, rig->engine) &&
        validate_message(settings, message, &command, &error) == VERDICT_UNKNOWN)
        validate_explain(settings, message, &command, &error);
}

static void take_and_fire(void *context, const struct message *message)
{
    take(context, message);
    rig_fire(context, message, take);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    osc_decode(bytes, size, take_and_fire, NULL, rig_get());
    rig_run(rig_get(), 1);
    return 0;
}
