/* What a subscriber has chosen of the mesh. Zeroed, it leaves everything as the daemon has it. */
#pragma once

#include "base/error.h"
#include "net/osc.h"

struct mesh_choices {
    int rate_hz;             /* 0 for /mesh/rate */
    int view;                /* in chunks; 0 for /mesh/view */
    unsigned parts_left_out; /* a bit for each part */
};

/* Reads the names of parts, with commas or spaces between. A failure changes nothing. */
bool mesh_choices_read_parts(struct mesh_choices *choices, const char *names, struct error *error);

/* False only of a message that belongs to a part that is left out. */
bool mesh_choices_take(const struct mesh_choices *choices, const struct packet *packet);
