#include "schema/scene_order.h"

#include <stdio.h>

#include "schema/address.h"
#include "schema/text_forms.h"

bool scene_order_read(struct scene_order *order, const struct settings *settings,
                      struct error *error)
{
    const char *list = settings_text(settings, PARAM_SCENE_ORDER), *item;
    order->count = 0;
    for (size_t length; (length = list_next(&list, ", \t", &item));) {
        char name[2 * NAME_SIZE];
        snprintf(name, sizeof name, "%.*s", (int)length, item);
        const int member = settings_find(settings, SCOPE_SCENE, name);
        if (member < 0)
            return address_explain_member(settings, SCOPE_SCENE, name, error);
        if (order->count == SCENE_ORDER_MAX)
            return error_set(error, "the order is too long; at most %d names fit", SCENE_ORDER_MAX);
        order->members[order->count++] = member;
    }
    return true;
}
