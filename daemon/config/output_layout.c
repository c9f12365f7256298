#include "config/output_layout.h"

#include "config/config_check.h"

bool output_layout_load(const struct config *config, int rate_hz, struct layout *layout,
                        struct hrtf **filters, struct error *error)
{
    int slot = PARAM_MIX_LAYOUT;
    if (filters)
        *filters = NULL;
    if (!layout_init(layout, &config->settings, &slot, error))
        return config_blame(config, slot, error);
    if (filters && !sofa_load(&config->settings, layout, rate_hz, filters, error))
        return config_blame(config, slot, error);
    return true;
}
