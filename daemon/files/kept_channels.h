/* Which channels of a surround or ambisonic file a clip keeps, and what they stand for. */
#pragma once

#include "base/error.h"
#include "files/sound_format.h"
#include "messages/clip.h"
#include "schema/choices.h"

struct kept_channels {
    int count; /* 0 if the file is to be mono or stereo */
    int in_file;
    int sources[CLIP_CHANNELS_MAX]; /* in the file */
    float gains[CLIP_CHANNELS_MAX];
};

/* Also sets the clip's form and azimuths. False if the file cannot be read in that way. */
bool kept_channels_choose(struct kept_channels *kept, const struct sound_format *format,
                          enum POOL_CHANNELS wanted, struct clip *clip, struct error *error);
