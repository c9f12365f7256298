/* What PipeWire's JACK layer must be told. */
#pragma once

/* PipeWire holds the whole desktop's buffer size still while any JACK client runs, unless the
 * client says that it takes any. It is told through the environment, so call this before there are
 * threads. What the user has in PIPEWIRE_PROPS is kept, and wins. */
void pipewire_leave_quantum_free(void);
