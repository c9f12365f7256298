/* Who is let in: by address, and by the Host and Origin of a request. Nothing here touches a
 * socket.
 */
#pragma once

#include "schema/network.h"

enum access_level { ACCESS_NONE, ACCESS_VIEW, ACCESS_CONTROL };

enum { ACCESS_NAMES_MAX = 32 };

struct access_policy {
    struct allow_list viewers, controllers;
    int name_count;
    char names[ACCESS_NAMES_MAX][HOST_SIZE];
};

/* Loopback may control, and the names are localhost and the machine's own. */
void access_init(struct access_policy *policy);

/* Both add to what is there. */
bool access_allow(struct access_policy *policy, enum access_level level, const char *list,
                  struct error *error);
bool access_add_names(struct access_policy *policy, const char *list, struct error *error);

enum access_level access_level_of(const struct access_policy *policy, const struct peer *peer);

/* Refuses a request that a page of another site has made. `origin` is NULL if there is none. */
bool access_check_request(const struct access_policy *policy, const char *host, const char *origin,
                          struct error *error);
