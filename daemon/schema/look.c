#include "schema/look.h"

#include "base/numbers.h"
#include "schema/filter.h"

static const char *const rig_prefixes[] = {
#define RIG(prefix) (prefix),
#include "schema/table/all.def"
};

bool parameter_is_rig(const struct parameter *parameter)
{
    for (int i = 0; i < COUNT_OF(rig_prefixes); i++)
        if (address_is_under(parameter->address, rig_prefixes[i]))
            return true;
    return false;
}

bool parameter_is_look(const struct parameter *parameter)
{
    return parameter->when == WHEN_LIVE && !parameter_is_rig(parameter) &&
           !address_is_under(parameter->address, "/scene") && parameter->slot != PARAM_SEED_SCENES;
}
