/* Which hosts may do what, and how often. Loopback and the script may do all. Main thread. */
#pragma once

#include "base/token_bucket.h"
#include "schema/command.h"
#include "schema/network.h"

enum access_level { ACCESS_NONE, ACCESS_VIEW, ACCESS_CONTROL };

enum { ACCESS_COSTLY_PER_SECOND = 300 };

/* A zeroed one lets no other host in. */
struct access {
    struct allow_list controllers, viewers;
    struct token_bucket costly; /* shared by all hosts */
};

/* Takes the lists of allowed hosts from validated settings. */
void access_configure(struct access *access, const struct settings *settings);

enum access_level access_level_of(const struct access *access, const struct peer *peer);

/* As the command's row says. To set a parameter takes control. */
bool access_allows(const struct access *access, const struct peer *peer, enum command_id id);

/* Takes a token for what costs far more than an ordinary command. */
bool access_take_costly(struct access *access, const struct peer *peer, double steady_s);
