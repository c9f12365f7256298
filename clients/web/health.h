/* The daemon's warnings, as it last gave them, for GET /health. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "schema/message.h"

/* Starts zeroed. */
struct daemon_health {
    json_t *warnings; /* NULL while they are not known */
    json_t *arriving;
};

/* Takes the replies to /warnings, and ignores all else. A list that lost a part is not taken. */
void health_take(struct daemon_health *health, const struct message *message);

void health_forget(struct daemon_health *health);

bool health_is_well(const struct daemon_health *health);

/* A new object, or NULL when memory is short. */
json_t *health_json(const struct daemon_health *health);
