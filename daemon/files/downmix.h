/* How the channels of a sound file fold into stereo. No channel is left out, since a field
 * recorder puts a microphone where a film puts its low-frequency effects. */
#pragma once

#include "files/sound_format.h"

/* Fills in a left and a right gain for each channel, of which there are 3 or more. */
void downmix_gains(const struct sound_format *format, float (*gains)[2]);

/* The letter, as in `roles`, of a channel in a file that has more than two. */
char downmix_role(const struct sound_format *format, int channel);
