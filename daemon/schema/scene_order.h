/* The set list that /scene/order gives. */
#pragma once

#include "schema/settings.h"

/* A longer list is refused. */
enum { SCENE_ORDER_MAX = 256 };

struct scene_order {
    int count;
    int members[SCENE_ORDER_MAX];
};

/* Fails at the first name that is no scene's. */
bool scene_order_read(struct scene_order *order, const struct settings *settings,
                      struct error *error);
