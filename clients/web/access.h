/* Who is let in: by address, and by the Host and Origin of a request. Nothing here touches a
 * socket.
 */
#pragma once

#include "schema/network.h"
#include "web/origin.h"

enum access_level { ACCESS_NONE, ACCESS_VIEW, ACCESS_CONTROL };

enum { ACCESS_NAMES_MAX = 32, ACCESS_ORIGINS_MAX = 32 };

struct access_policy {
    struct allow_list viewers, controllers;
    int name_count;
    char names[ACCESS_NAMES_MAX][HOST_SIZE];
    int origin_count;
    char origins[ACCESS_ORIGINS_MAX][ORIGIN_SIZE]; /* of other sites, whose pages are let in */
};

/* Loopback may control, and the names are localhost and the machine's own. */
void access_init(struct access_policy *policy);

/* These add to what is there. */
bool access_allow(struct access_policy *policy, enum access_level level, const char *list,
                  struct error *error);
bool access_add_names(struct access_policy *policy, const char *list, struct error *error);
bool access_add_origins(struct access_policy *policy, const char *list, struct error *error);

enum access_level access_level_of(const struct access_policy *policy, const struct peer *peer);

/* Whether an Origin header is one of those that were added. */
bool access_lists_origin(const struct access_policy *policy, const char *origin);

/* Refuses a request that a page of another site has made, unless its origin is listed. `origin` is
 * NULL if there is none. */
bool access_check_request(const struct access_policy *policy, const char *host, const char *origin,
                          struct error *error);
