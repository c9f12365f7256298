/* The destinations that clients ask for with /subscribe. Main thread. */
#pragma once

#include "schema/command.h"
#include "send/router.h"

enum { SUBSCRIPTION_S = 60 };

/* NULL if that peer has none. */
struct destination *subscriptions_find(const struct router *router, const struct peer *peer);

/* Extends a subscription that has this filter already, and says whether there was one. */
bool subscriptions_renew(struct router *router, const struct peer *peer,
                         const struct filter *filter);

/* Replaces any other subscription of that peer. */
bool subscriptions_add(struct router *router, const struct peer *peer, const struct filter *filter,
                       struct error *error);
void subscriptions_remove(struct router *router, const struct peer *peer);
void subscriptions_lapse(struct router *router);

/* Whether a destination is the control socket itself, which would feed the daemon its own echoes.
 */
bool subscriptions_would_loop(const struct router *router, const struct peer *peer);

/* Gives a subscription an offset like a target's. It outlasts a change of the filter. */
bool subscriptions_set_offset(struct router *router, const struct peer *peer, int offset_ms,
                              struct error *error);

/* Carries out a /subscription/mesh_ command. The choice outlasts a change of the filter. */
bool subscriptions_choose_mesh(struct router *router, const struct command *command,
                               struct error *error);
