/* What a clock outside says of itself. */
#pragma once

#include <stdint.h>

#include "schema/settings.h"

/* How the clock's source is doing. */
enum clock_state {
    CLOCK_RUNNING,
    CLOCK_STOPPED,  /* it is there, and was told to stop */
    CLOCK_ABSENT,   /* it has not been heard from, or has gone: for Link, there is no peer */
    CLOCK_NO_TEMPO, /* the transport rolls with no timebase master, so /clock/bpm stands in */
};

struct clock_report {
    int source;             /* a CLOCK_SOURCE_; it is ignored unless that is /clock/source */
    enum clock_state state; /* the rest matters only while it runs */
    int64_t frame;          /* on the engine's time line, and near the present */
    double beats;           /* at that frame; 0 and every whole bar is a downbeat */
    double bpm;
};

/* Whether a /clock/send_ switch is in force. We never lead the `source` that we follow. */
static inline bool clock_leads(const struct settings *settings, int switch_slot, int source)
{
    return settings_integer(settings, switch_slot) &&
           settings_integer(settings, PARAM_CLOCK_SOURCE) != source;
}
