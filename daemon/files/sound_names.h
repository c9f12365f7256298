/* What a file's name says of its content. The content decides how a file is read; the name, whether
 * a file that cannot be read is worth a warning. */
#pragma once

#include <stdbool.h>

bool sound_name_is_sound(const char *path);

/* A format of libsndfile's that FFmpeg may not recognise, or that has no header at all. */
bool sound_name_is_rare(const char *path);
