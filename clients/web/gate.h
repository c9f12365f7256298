/* Who is let in: by address, and by the Host and Origin of a request. Nothing here touches a
 * socket.
 */
#pragma once

#include "schema/network.h"

enum right { RIGHT_NONE, RIGHT_VIEW, RIGHT_CONTROL };

enum { GATE_NAMES_MAX = 32 };

struct gate {
    struct allow_list viewers, controllers;
    int name_count;
    char names[GATE_NAMES_MAX][HOST_SIZE];
};

/* Loopback may control, and the names are localhost and the machine's own. */
void gate_init(struct gate *gate);

/* Both add to what is there. */
bool gate_allow(struct gate *gate, enum right right, const char *list, struct error *error);
bool gate_add_names(struct gate *gate, const char *list, struct error *error);

enum right gate_right(const struct gate *gate, const struct peer *peer);

/* Refuses a request that a page of another site has made. `origin` is NULL if there is none. */
bool gate_check_request(const struct gate *gate, const char *host, const char *origin,
                        struct error *error);
