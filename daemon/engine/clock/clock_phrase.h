/* /clock/phrase_sync: a drop starts the count again. Beats are renumbered and never moved, so none
 * is doubled or lost. A drop is better evidence of a bar line than the tracker's guess or the fixed
 * clock's count, but a DAW knows its bars, so there the count starts at the nearest bar line. */
#pragma once

#include "engine/clock/clock_state.h"

/* Lets a drop of this hop start a phrase, before the hop's beats are decided. */
void phrase_follow(struct clock *clock, struct hop *hop);

/* The next beat's number: the one given, unless a drop has been waiting for this beat. */
int64_t phrase_number(struct clock *clock, const struct hop *hop, const struct grid *next,
                      int64_t number);
