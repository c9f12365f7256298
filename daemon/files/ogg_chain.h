/* Finds the links of a chained Ogg file, such as a recorded radio stream. Each is a sound file of
 * its own. libsndfile stops after the first, and FFmpeg at one with other channels. */
#pragma once

#include "files/file_range.h"

/* The first link that starts at or after `offset`. It has no bytes if there is none. */
struct file_range ogg_chain_link(int descriptor, int64_t offset);
