/* Saved states as files: a line for each record, between a version line and a checksum. Slow. */
#pragma once

#include "base/text_file.h"
#include "messages/archive.h"
#include "schema/settings.h"

enum { STATE_FORMAT_VERSION = 1, STATE_BYTES_MAX = 64 << 20 };

/* Writes FOLDER/NAME.state by rename, so that the last whole file survives any failure. */
bool state_file_save(const char *folder, const char *name, const struct archive *archive,
                     struct error *error);

bool state_file_exists(const char *folder, const char *name);

/* Fills an empty archive. A damaged file, or one from a later release, is refused whole. */
bool state_file_load(const char *folder, const char *name, struct archive *archive,
                     struct error *error);

/* Renames a refused file, so that no later save replaces it, and adds its new name to the error.
 */
void state_file_set_aside(const char *folder, const char *name, struct error *error);

/* Loading from memory. It cuts the file's bytes up, and leaves the place to the caller. */
bool state_file_parse(struct text_file *file, struct archive *archive, struct error *error);
