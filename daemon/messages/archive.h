/* Saved state in memory: a list of records, each a key and a row of numbers and texts. The engine
 * fills and reads it without allocating; config/state_file turns it into a file and back. One
 * thread has it at a time.
 *
 * Keys and the order of their fields are a file format. A later release may add records, and
 * fields at a record's end; reading past the end gives the fallback. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/random.h"

struct archive;

/* Returns NULL when memory is short. */
struct archive *archive_new(void);
void archive_free(struct archive *archive);
void archive_empty(struct archive *archive);

/* Frames are kept as distances from `now`, and are rescaled when read at another rate. The engine
 * calls this before it writes or reads. */
void archive_set_time(struct archive *archive, int64_t now, int rate_hz);

/* Writing. A key is one lower-case word, and may repeat. What does not fit is dropped and marks
 * the archive as overflowed. */
void archive_begin(struct archive *archive, const char *key);
void archive_put_number(struct archive *archive, double number);
void archive_put_text(struct archive *archive, const char *text);
void archive_put_frame(struct archive *archive, int64_t frame);
void archive_put_random(struct archive *archive, const struct random *random);
bool archive_overflowed(const struct archive *archive);

/* A position in an archive. Start with {archive}. */
struct record {
    const struct archive *archive;
    const char *key;
    int field; /* the next to be read */
};

/* Moves to the next record with that key, or with any for NULL. False when there is none. */
bool record_next(struct record *record, const char *key);

/* Reading never fails, whatever the file held: a missing field, or one of the other kind, gives
 * the fallback ("" for text, `now` for a frame, 0 for a count), and a number is clamped. */
bool record_has_more(const struct record *record);
bool record_at_text(const struct record *record);
double record_number(struct record *record, double min, double max, double fallback);
const char *record_text(struct record *record);
int64_t record_frame(struct record *record);
/* Restores the count; the stream's key comes from its seed and name. */
void record_random(struct record *record, struct random *random);
/* What a length in frames, saved as a number, must be multiplied by at the present rate. */
double record_rate_ratio(const struct record *record);
