/* Signals, for the verbs that run until they are stopped and must tidy up first. */
#pragma once

#include <stdbool.h>

/* From here on, a signal to end only interrupts a wait, and a closed pipe only fails a write. */
void signals_catch_stop(void);
bool signals_stop_came(void);
