/* How the channels of a sound file fold into stereo. No channel is left out, since a field
 * log writer puts a microphone where a film puts its low-frequency effects. */
#pragma once

#include "files/sound_file.h"

/* Fills in a left and a right gain for each of the file's channels, of which there are 3 or more.
 */
void downmix_gains(const struct sound_file *file, float (*gains)[2]);
