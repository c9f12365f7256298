#include "messages/archive.h"

#include <stdlib.h>
#include <string.h>

#include "base/capacity.h"
#include "base/numbers.h"

/* Only the pages that are written take memory. */
enum { FIELDS_MAX = 1 << 21, TEXT_BYTES_MAX = 1 << 24 };

/* Centuries at any rate, and far from overflow. */
#define FRAME_DISTANCE_MAX 0x1p52

enum field_kind { FIELD_KEY, FIELD_NUMBER, FIELD_TEXT };

struct field {
    enum field_kind kind;
    uint32_t text_offset;
    double number;
};

struct archive {
    int64_t now;
    double rate_ratio; /* present rate over saved rate */
    int count;
    size_t text_bytes;
    bool overflowed;
    struct field fields[FIELDS_MAX];
    char texts[TEXT_BYTES_MAX];
};

struct archive *archive_new(void)
{
    return calloc(1, sizeof(struct archive));
}

void archive_free(struct archive *archive)
{
    free(archive);
}

void archive_empty(struct archive *archive)
{
    archive->count = 0;
    archive->text_bytes = 0;
    archive->overflowed = false;
}

void archive_set_time(struct archive *archive, int64_t now, int rate_hz)
{
    if (archive->count == 0) {
        archive_begin(archive, "rate");
        archive_put_number(archive, rate_hz);
    }
    struct record saved = {archive};
    record_next(&saved, "rate");
    archive->rate_ratio = rate_hz / record_number(&saved, RATE_MIN_HZ, RATE_MAX_HZ, rate_hz);
    archive->now = now;
}

static void put(struct archive *archive, enum field_kind kind, double number, const char *text)
{
    const size_t bytes = text ? strlen(text) + 1 : 0;
    if (archive->count == FIELDS_MAX || bytes > TEXT_BYTES_MAX - archive->text_bytes)
        archive->overflowed = true;
    if (archive->overflowed)
        return;
    archive->fields[archive->count++] = (struct field){kind, archive->text_bytes, number};
    if (text)
        memcpy(archive->texts + archive->text_bytes, text, bytes);
    archive->text_bytes += bytes;
}

void archive_begin(struct archive *archive, const char *key)
{
    put(archive, FIELD_KEY, 0, key);
}

void archive_put_number(struct archive *archive, double number)
{
    put(archive, FIELD_NUMBER, isfinite(number) ? number : 0, NULL);
}

void archive_put_text(struct archive *archive, const char *text)
{
    put(archive, FIELD_TEXT, 0, text);
}

void archive_put_frame(struct archive *archive, int64_t frame)
{
    archive_put_number(archive, (double)frame - (double)archive->now);
}

void archive_put_random(struct archive *archive, const struct random *random)
{
    archive_put_number(archive, (double)random->count);
}

bool archive_overflowed(const struct archive *archive)
{
    return archive->overflowed;
}

bool record_next(struct record *record, const char *key)
{
    const struct archive *archive = record->archive;
    while (record->field < archive->count) {
        const struct field *field = &archive->fields[record->field++];
        record->key = archive->texts + field->text_offset;
        if (field->kind == FIELD_KEY && (!key || strcmp(record->key, key) == 0))
            return true;
    }
    return false;
}

bool record_has_more(const struct record *record)
{
    return record->field < record->archive->count &&
           record->archive->fields[record->field].kind != FIELD_KEY;
}

bool record_at_text(const struct record *record)
{
    return record_has_more(record) && record->archive->fields[record->field].kind == FIELD_TEXT;
}

/* Steps over the next field, and returns it if it is of that kind. */
static const struct field *take(struct record *record, enum field_kind kind)
{
    if (!record_has_more(record))
        return NULL;
    const struct field *field = &record->archive->fields[record->field++];
    return field->kind == kind ? field : NULL;
}

double record_number(struct record *record, double min, double max, double fallback)
{
    const struct field *field = take(record, FIELD_NUMBER);
    return field ? CLAMP(field->number, min, max) : fallback;
}

const char *record_text(struct record *record)
{
    const struct field *field = take(record, FIELD_TEXT);
    return field ? record->archive->texts + field->text_offset : "";
}

int64_t record_frame(struct record *record)
{
    const double distance = record_number(record, -FRAME_DISTANCE_MAX, FRAME_DISTANCE_MAX, 0);
    return record->archive->now + llround(distance * record->archive->rate_ratio);
}

void record_random(struct record *record, struct random *random)
{
    random->count = (uint64_t)record_number(record, 0, 0x1p53, 0);
}

double record_rate_ratio(const struct record *record)
{
    return record->archive->rate_ratio;
}
