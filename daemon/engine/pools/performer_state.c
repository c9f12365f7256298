/* Every record begins with the pool's name:
 *   pool       three streams, triggers counted, plays asked for, clips gathered
 *   clip       a name; one record for each, the longest unheard first
 *   picks      the recent draws, newest first, as places in that list
 *   rest       voice, start and end of its last clip, share of the gaps, portion of that
 *   bed        running, when the next clip starts, and that take
 *   sounding   voice or -1 for the bed, start, end, stopped early, and the take
 * A take is: clip, pitch, dB, fade-in, fade-out. */
#include "engine/pools/performer_state.h"

#include <string.h>

#include "base/numbers.h"

#define VARIED_DB_MAX 24
#define FADE_SECONDS_MAX 60
#define COUNT_MAX 0x1p53

static void begin_record(const struct performer *performer, struct archive *archive,
                         const char *key)
{
    archive_begin(archive, key);
    archive_put_text(archive, performer->pool->name);
}

static bool next_record(const struct performer *performer, struct record *record, const char *key)
{
    while (record_next(record, key))
        if (strcmp(record_text(record), performer->pool->name) == 0)
            return true;
    return false;
}

static void put_take(const struct performer *performer, const struct take *take,
                     struct archive *archive)
{
    archive_put_text(archive,
                     take->clip == NO_CLIP ? "" : performer->pool->clips[take->clip]->name);
    archive_put_number(archive, take->pitch);
    archive_put_number(archive, take->varied_db);
    archive_put_number(archive, take->fade_in_seconds);
    archive_put_number(archive, take->fade_out_seconds);
}

static struct take read_take(const struct performer *performer, struct record *record)
{
    struct take take = {.clip = pool_find(performer->pool, record_text(record))};
    take.pitch = (float)record_number(record, TAKE_PITCH_MIN, 1 / TAKE_PITCH_MIN, 1);
    take.varied_db = (float)record_number(record, -VARIED_DB_MAX, VARIED_DB_MAX, 0);
    take.fade_in_seconds = (float)record_number(record, 0, FADE_SECONDS_MAX, 0);
    take.fade_out_seconds = (float)record_number(record, 0, FADE_SECONDS_MAX, 0);
    return take;
}

static void save_picker(const struct performer *performer, struct archive *archive)
{
    const struct picker *picker = &performer->picker;
    uint16_t places[POOL_CLIPS_MAX];
    for (int place = 0; place < picker->count; place++) {
        places[picker->order[place]] = place;
        begin_record(performer, archive, "clip");
        archive_put_text(archive, performer->pool->clips[picker->order[place]]->name);
    }
    begin_record(performer, archive, "picks");
    for (int age = 0; age < picker->recent_count; age++)
        archive_put_number(archive, places[picker->recent[age]]);
}

/* The saved list is taken for a former pool, and carried over as at a reload. */
static void load_picker(struct performer *performer, const struct archive *archive,
                        int16_t *new_indices)
{
    struct picker *picker = &performer->picker;
    struct record record = {archive};
    for (picker->count = 0;
         picker->count < POOL_CLIPS_MAX && next_record(performer, &record, "clip");
         picker->count++) {
        picker->order[picker->count] = picker->count;
        new_indices[picker->count] = (int16_t)pool_find(performer->pool, record_text(&record));
    }
    picker->recent_count = 0;
    record = (struct record){archive};
    if (picker->count > 0 && next_record(performer, &record, "picks"))
        while (picker->recent_count < PICKER_RECENT_MAX && record_has_more(&record))
            picker->recent[picker->recent_count++] =
                (uint16_t)record_number(&record, 0, picker->count - 1, 0);
    picker_renumber(picker, new_indices, performer->pool->count, &performer->picks);
}

static void save_lanes(const struct performer *performer, const struct hop *hop,
                       struct archive *archive)
{
    for (int index = 0; index < VOICES_MAX; index++) {
        const struct lane *lane = &performer->lanes[index];
        if (lane->portion == 0 && lane->end_frame < hop->now)
            continue;
        begin_record(performer, archive, "rest");
        archive_put_number(archive, index);
        archive_put_frame(archive, lane->start_frame);
        archive_put_frame(archive, lane->end_frame);
        archive_put_number(archive, lane->gap_share);
        archive_put_number(archive, lane->portion);
    }
}

/* A clip began in the past, and lasts no longer than one of the pool's can. */
static void read_times(const struct performer *performer, const struct hop *hop,
                       struct record *record, int64_t *start_frame, int64_t *end_frame)
{
    const int64_t longest = hop_frames(hop, performer->longest_seconds / TAKE_PITCH_MIN) + 1;
    const int64_t start = record_frame(record);
    const int64_t end = record_frame(record);
    *start_frame = MIN(start, hop->from);
    *end_frame = CLAMP(end, *start_frame, *start_frame + longest);
}

static void load_lanes(struct performer *performer, const struct hop *hop,
                       const struct archive *archive)
{
    for (struct record record = {archive}; next_record(performer, &record, "rest");) {
        struct lane *lane = &performer->lanes[(int)record_number(&record, 0, VOICES_MAX - 1, 0)];
        read_times(performer, hop, &record, &lane->start_frame, &lane->end_frame);
        lane->gap_share = (float)record_number(&record, 0, 1, 0);
        lane->portion = (float)record_number(&record, 0, 1, 0);
    }
}

static void save_sounds(const struct performer *performer, const struct playing *playing,
                        const struct hop *hop, struct archive *archive)
{
    begin_record(performer, archive, "bed");
    archive_put_number(archive, performer->bed.running);
    archive_put_frame(archive, performer->bed.running ? performer->bed.next_frame : hop->now);
    put_take(performer, &performer->bed.next, archive);
    for (int i = 0; i < playing->count; i++) {
        const struct sound *sound = &playing->sounds[i];
        if (sound->member != performer->member || sound->end_frame <= hop->from)
            continue;
        begin_record(performer, archive, "sounding");
        archive_put_number(archive, sound->lane);
        archive_put_frame(archive, sound->start_frame);
        archive_put_frame(archive, sound->end_frame);
        archive_put_number(archive, sound->stopped);
        put_take(performer, &sound->take, archive);
    }
}

/* Only a bed is heard again. Returns the frame until which it is, or moment.from. */
static int64_t load_sounds(struct performer *performer, const struct booth *booth,
                           const struct archive *archive)
{
    const struct hop *hop = booth->hop;
    int64_t bed_end_frame = hop->from;
    int bed_room = 2; /* the clips of a crossfade */
    struct record record = {archive};
    for (int room = VOICES_MAX; room > 0 && next_record(performer, &record, "sounding"); room--) {
        struct sound sound = {performer->member};
        sound.lane = (int)record_number(&record, BED_LANE, VOICES_MAX - 1, 0);
        read_times(performer, hop, &record, &sound.start_frame, &sound.end_frame);
        sound.stopped = record_number(&record, 0, 1, 0) > 0;
        sound.take = read_take(performer, &record);
        sound.take.trimmed = sound.lane == BED_LANE;
        const bool heard = sound.lane == BED_LANE && !sound.stopped && !performer->muted &&
                           sound.take.clip != NO_CLIP && bed_room-- > 0;
        if (heard) {
            take_place_bed(&sound.take, hop, performer->member);
            sound.end_frame = sound.start_frame + take_frames(&sound.take, hop, performer->member);
        } else if (sound.lane == BED_LANE) {
            sound.stopped = true;
        }
        playing_resume(booth, &sound, heard ? STATE_CROSSFADE_SECONDS : 0);
        if (sound.audible)
            bed_end_frame = MAX(bed_end_frame, sound.end_frame);
    }
    return bed_end_frame;
}

/* A bed with nothing to be heard starts afresh. */
static void load_bed(struct performer *performer, const struct hop *hop,
                     const struct archive *archive, int64_t heard_until)
{
    struct bed *bed = &performer->bed;
    struct record record = {archive};
    if (!next_record(performer, &record, "bed"))
        return;
    bed->running = record_number(&record, 0, 1, 0) > 0 && heard_until > hop->from;
    const int64_t next_frame = record_frame(&record);
    bed->next = read_take(performer, &record);
    bed->next.trimmed = true;
    bed->next_frame = MIN(next_frame, heard_until - hop_frames(hop, bed->next.fade_in_seconds));
}

void performer_save(const struct performer *performer, const struct playing *playing,
                    const struct hop *hop, struct archive *archive)
{
    begin_record(performer, archive, "pool");
    archive_put_random(archive, &performer->picks);
    archive_put_random(archive, &performer->takes);
    archive_put_random(archive, &performer->turns);
    archive_put_number(archive, (double)performer->turn_count);
    archive_put_number(archive, performer->plays_asked);
    archive_put_number(archive, performer->picker.gathered);
    save_picker(performer, archive);
    save_lanes(performer, hop, archive);
    save_sounds(performer, playing, hop, archive);
}

void performer_load(struct performer *performer, const struct booth *booth,
                    const struct archive *archive, int16_t *scratch)
{
    struct record record = {archive};
    if (!next_record(performer, &record, "pool"))
        return;
    record_random(&record, &performer->picks);
    record_random(&record, &performer->takes);
    record_random(&record, &performer->turns);
    performer->turn_count = (int64_t)record_number(&record, 0, COUNT_MAX, 0);
    performer->plays_asked = (int)record_number(&record, 0, VOICES_MAX, 0);
    performer->picker.gathered = (int)record_number(&record, 0, POOL_CLIPS_MAX, 0);
    load_picker(performer, archive, scratch);
    load_lanes(performer, booth->hop, archive);
    load_bed(performer, booth->hop, archive, load_sounds(performer, booth, archive));
}
