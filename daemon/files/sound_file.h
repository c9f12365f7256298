/* Opens a sound file with libsndfile, or finds out why that cannot be done. The library's own
 * reasons are often false, and its MP3 decoder prints on stderr when it is handed junk. */
#pragma once

#include <sndfile.h>

#include "base/error.h"

/* It must not move while it is open. */
struct sound_file {
    SNDFILE *handle;
    SF_INFO info;
    int descriptor;
    sf_count_t start, bytes, position; /* the part of the file that the library is shown */
    sf_count_t feigned_bytes;          /* if not 0, it is padded with zeros to seem this long */
    sf_count_t unset_size_at;          /* if not 0, a 32-bit size there is shown as the largest */
};

/* The problem gives the cause and a remedy, but not the path. Close the file even after that. */
bool sound_file_open(struct sound_file *file, const char *path, struct error *error);
void sound_file_close(struct sound_file *file);
