/* Timebase masters agree on what their tempo and ticks mean only while the beat is a quarter note.
 * This measures which way a master counts, from how far its position moves for each frame. */
#pragma once

#include "schema/transport.h"

enum master_way {
    MASTER_COUNTS_BEATS,    /* tempo and ticks are both in the meter's beats */
    MASTER_COUNTS_QUARTERS, /* both are in quarter notes, as in Ardour 7 */
    MASTER_TIMES_QUARTERS,  /* the tempo is in quarter notes, and the ticks in beats */
    MASTER_WAY_COUNT,
};

struct master_place {
    struct transport report; /* as it came */
    /* Ticks of a quarter note go round more than once in a longer beat. */
    int rounds;
    bool knows_rounds;
};

/* Zeroed, it has measured nothing. */
struct master_units {
    enum master_way way;
    bool is_measured;
    struct master_place last;
    /* A short period moves too few ticks to measure by, so the measure is from an older place. */
    struct master_place mark, next_mark;
};

/* Takes each report of a rolling master, and returns it with tempo and ticks in the meter's beats,
 * and a beat type that is a note. */
struct transport master_units_in_beats(struct master_units *units, const struct transport *report,
                                       int rate_hz);
