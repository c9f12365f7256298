/* The checks along the sound's way: does the music come in, and can the mix be heard? The table in
 * warnings.c gives each its key and remedy. Main thread. */
#pragma once

#include "control/warnings_look.h"

void warnings_check_mute(struct look *look);
void warnings_check_faders(struct look *look);
void warnings_check_patterns(struct look *look);
void warnings_check_outputs(struct look *look);
void warnings_check_loose_speakers(struct look *look);
void warnings_check_loose_buses(struct look *look);
void warnings_check_silence(struct look *look);
void warnings_check_input(struct look *look);
void warnings_check_named_inputs(struct look *look);
void warnings_check_clipping(struct look *look);
