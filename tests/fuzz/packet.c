/* Packets, through the decoder and the validator into the engine. */
#include "fuzz/rig.h"

#include "control/requests.h"
#include "schema/validator.h"

static void obey(void *context, const struct command *command)
{
    engine_obey(context, command);
}

static void take(void *context, const struct message *message)
{
    struct rig *rig = context;
    const struct settings *settings = engine_settings(rig->engine);
    struct command command = {0};
    struct problem problem;
    if (!requests_for_engine(settings, message, obey, rig->engine) &&
        validate_message(settings, message, &command, &problem) == VERDICT_UNKNOWN)
        validate_explain(settings, message, &command, &problem);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    osc_decode(bytes, size, take, NULL, rig_get());
    rig_run(rig_get(), 1);
    return 0;
}
