#include "schema/scene_order.h"

#include <stdio.h>

#include "base/typeset.h"
#include "schema/address.h"
#include "schema/text_forms.h"

bool scene_order_read(struct scene_order *order, const struct settings *settings,
                      struct error *error)
{
    char folded[CONFIG_TEXT_SIZE];
    const char *list = folded, *item;
    typeset_fold(folded, sizeof folded, settings_text(settings, PARAM_SCENE_ORDER));
    order->count = 0;
    for (size_t length; (length = list_next(&list, ", \t", &item));) {
        char typed[2 * NAME_SIZE], name[NAME_SIZE];
        snprintf(typed, sizeof typed, "%.*s", (int)length, item);
        if (!name_parse(typed, name, error))
            return false;
        const int member = settings_find(settings, SCOPE_SCENE, name);
        if (member < 0)
            return address_explain_member(settings, SCOPE_SCENE, name, error);
        if (order->count == SCENE_ORDER_MAX)
            return error_set(error, "the order is too long; at most %d names fit", SCENE_ORDER_MAX);
        order->members[order->count++] = member;
    }
    return true;
}
