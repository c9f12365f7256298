/* Every record begins with the pool's name:
 *   pool       three streams, triggers counted, plays asked for, clips gathered
 *   clip       a name; one record for each, the longest unheard first
 *   picks      the recent draws, newest first, as indices of that list
 *   rest       voice, start and end of its last clip, share of the gaps, portion of that
 *   bed        running, when the next clip starts, and that variation
 *   sounding   voice or -1 for the bed, start, end, stopped early, and the variation
 * A variation is: clip, pitch, dB, fade-in, fade-out. */
#include "engine/pools/pool_state.h"

#include <string.h>

#include "base/numbers.h"

#define VARIED_DB_MAX 24
#define FADE_MAX_S 60
#define COUNT_MAX 0x1p53

static void begin_record(const struct pool_player *player, struct archive *archive, const char *key)
{
    archive_begin(archive, key);
    archive_put_text(archive, player->pool->name);
}

static bool next_record(const struct pool_player *player, struct record *record, const char *key)
{
    while (record_next(record, key))
        if (strcmp(record_text(record), player->pool->name) == 0)
            return true;
    return false;
}

static void put_variation(const struct pool_player *player, const struct variation *variation,
                          struct archive *archive)
{
    archive_put_text(archive,
                     variation->clip == NO_CLIP ? "" : player->pool->clips[variation->clip]->name);
    archive_put_number(archive, variation->pitch);
    archive_put_number(archive, variation->varied_db);
    archive_put_number(archive, variation->fade_in_s);
    archive_put_number(archive, variation->fade_out_s);
}

static struct variation read_variation(const struct pool_player *player, struct record *record)
{
    struct variation variation = {.clip = pool_find(player->pool, record_text(record))};
    variation.pitch = (float)record_number(record, VARIATION_PITCH_MIN, 1 / VARIATION_PITCH_MIN, 1);
    variation.varied_db = (float)record_number(record, -VARIED_DB_MAX, VARIED_DB_MAX, 0);
    variation.fade_in_s = (float)record_number(record, 0, FADE_MAX_S, 0);
    variation.fade_out_s = (float)record_number(record, 0, FADE_MAX_S, 0);
    return variation;
}

static void save_picker(const struct pool_player *player, struct archive *archive)
{
    const struct picker *picker = &player->picker;
    uint16_t indices[POOL_CLIPS_MAX];
    for (int index = 0; index < picker->count; index++) {
        indices[picker->order[index]] = index;
        begin_record(player, archive, "clip");
        archive_put_text(archive, player->pool->clips[picker->order[index]]->name);
    }
    begin_record(player, archive, "picks");
    for (int age = 0; age < picker->recent_count; age++)
        archive_put_number(archive, indices[picker->recent[age]]);
}

/* The saved list is taken for a former pool, and carried over as at a reload. */
static void load_picker(struct pool_player *player, const struct archive *archive,
                        int16_t *new_indices)
{
    struct picker *picker = &player->picker;
    struct record record = {archive};
    for (picker->count = 0; picker->count < POOL_CLIPS_MAX && next_record(player, &record, "clip");
         picker->count++) {
        picker->order[picker->count] = picker->count;
        new_indices[picker->count] = (int16_t)pool_find(player->pool, record_text(&record));
    }
    picker->recent_count = 0;
    record = (struct record){archive};
    if (picker->count > 0 && next_record(player, &record, "picks"))
        while (picker->recent_count < PICKER_RECENT_MAX && record_has_more(&record))
            picker->recent[picker->recent_count++] =
                (uint16_t)record_number(&record, 0, picker->count - 1, 0);
    picker_renumber(picker, new_indices, player->pool->count, &player->picks);
}

static void save_voices(const struct pool_player *player, const struct hop *hop,
                        struct archive *archive)
{
    for (int index = 0; index < VOICES_MAX; index++) {
        const struct pool_voice *voice = &player->voices[index];
        if (voice->portion == 0 && voice->end_frame < hop->now)
            continue;
        begin_record(player, archive, "rest");
        archive_put_number(archive, index);
        archive_put_frame(archive, voice->start_frame);
        archive_put_frame(archive, voice->end_frame);
        archive_put_number(archive, voice->gap_share);
        archive_put_number(archive, voice->portion);
    }
}

/* A clip began in the past, and lasts no longer than one of the pool's can. */
static void read_times(const struct pool_player *player, const struct hop *hop,
                       struct record *record, int64_t *start_frame, int64_t *end_frame)
{
    const int64_t longest = hop_frames(hop, player->longest_s / VARIATION_SPEED_MIN) + 1;
    const int64_t start = record_frame(record);
    const int64_t end = record_frame(record);
    *start_frame = MIN(start, hop->from);
    *end_frame = CLAMP(end, *start_frame, *start_frame + longest);
}

static void load_voices(struct pool_player *player, const struct hop *hop,
                        const struct archive *archive)
{
    for (struct record record = {archive}; next_record(player, &record, "rest");) {
        struct pool_voice *voice =
            &player->voices[(int)record_number(&record, 0, VOICES_MAX - 1, 0)];
        read_times(player, hop, &record, &voice->start_frame, &voice->end_frame);
        voice->gap_share = (float)record_number(&record, 0, 1, 0);
        voice->portion = (float)record_number(&record, 0, 1, 0);
    }
}

/* A bed's clip is resumed from its start, so that is where it would have been at this pitch. */
static int64_t saved_start(const struct playback *playback, const struct hop *hop)
{
    if (!playback->retuned || playback->voice != BED_VOICE || playback->variation.clip == NO_CLIP)
        return playback->start_frame;
    return playback->end_frame - variation_frames(&playback->variation, hop, playback->member);
}

static void save_playbacks(const struct pool_player *player, const struct playbacks *playbacks,
                           const struct hop *hop, struct archive *archive)
{
    begin_record(player, archive, "bed");
    archive_put_number(archive, player->bed.running);
    archive_put_frame(archive, player->bed.running ? player->bed.next_frame : hop->now);
    put_variation(player, &player->bed.next, archive);
    for (int i = 0; i < playbacks->count; i++) {
        const struct playback *playback = &playbacks->list[i];
        if (playback->member != player->member || playback->end_frame <= hop->from)
            continue;
        begin_record(player, archive, "sounding");
        archive_put_number(archive, playback->voice);
        archive_put_frame(archive, saved_start(playback, hop));
        archive_put_frame(archive, playback->end_frame);
        archive_put_number(archive, playback->stopped);
        put_variation(player, &playback->variation, archive);
    }
}

/* Only a bed is heard again. Returns the frame until which it is, or hop.from. */
static int64_t load_playbacks(struct pool_player *player, const struct pool_context *context,
                              const struct archive *archive)
{
    const struct hop *hop = context->hop;
    int64_t bed_end_frame = hop->from;
    int bed_room = 2; /* the clips of a crossfade */
    struct record record = {archive};
    for (int room = VOICES_MAX; room > 0 && next_record(player, &record, "sounding"); room--) {
        struct playback playback = {player->member};
        playback.voice = (int)record_number(&record, BED_VOICE, VOICES_MAX - 1, 0);
        read_times(player, hop, &record, &playback.start_frame, &playback.end_frame);
        playback.stopped = record_number(&record, 0, 1, 0) > 0;
        playback.variation = read_variation(player, &record);
        playback.variation.trimmed = playback.voice == BED_VOICE;
        const bool heard = playback.voice == BED_VOICE && !playback.stopped && !player->muted &&
                           playback.variation.clip != NO_CLIP && bed_room-- > 0;
        if (heard) {
            variation_place_bed(&playback.variation, hop, player->member);
            playback.end_frame =
                playback.start_frame + variation_frames(&playback.variation, hop, player->member);
        } else if (playback.voice == BED_VOICE) {
            playback.stopped = true;
        }
        playbacks_resume(context, &playback, heard ? STATE_CROSSFADE_S : 0);
        if (playback.audible)
            bed_end_frame = MAX(bed_end_frame, playback.end_frame);
    }
    return bed_end_frame;
}

/* A bed with nothing to be heard starts afresh. */
static void load_bed(struct pool_player *player, const struct hop *hop,
                     const struct archive *archive, int64_t heard_until)
{
    struct bed *bed = &player->bed;
    struct record record = {archive};
    if (!next_record(player, &record, "bed"))
        return;
    bed->running = record_number(&record, 0, 1, 0) > 0 && heard_until > hop->from;
    const int64_t next_frame = record_frame(&record);
    bed->next = read_variation(player, &record);
    bed->next.trimmed = true;
    bed->next_frame = MIN(next_frame, heard_until - hop_frames(hop, bed->next.fade_in_s));
}

void pool_state_save(const struct pool_player *player, const struct playbacks *playbacks,
                     const struct hop *hop, struct archive *archive)
{
    begin_record(player, archive, "pool");
    archive_put_random(archive, &player->picks);
    archive_put_random(archive, &player->variations);
    archive_put_random(archive, &player->turns);
    archive_put_number(archive, (double)player->turn_count);
    archive_put_number(archive, player->plays_asked);
    archive_put_number(archive, player->picker.gathered);
    save_picker(player, archive);
    save_voices(player, hop, archive);
    save_playbacks(player, playbacks, hop, archive);
}

void pool_state_load(struct pool_player *player, const struct pool_context *context,
                     const struct archive *archive, int16_t *scratch)
{
    struct record record = {archive};
    if (!next_record(player, &record, "pool"))
        return;
    record_random(&record, &player->picks);
    record_random(&record, &player->variations);
    record_random(&record, &player->turns);
    player->turn_count = (int64_t)record_number(&record, 0, COUNT_MAX, 0);
    player->plays_asked = (int)record_number(&record, 0, VOICES_MAX, 0);
    player->picker.gathered = (int)record_number(&record, 0, POOL_CLIPS_MAX, 0);
    load_picker(player, archive, scratch);
    load_voices(player, context->hop, archive);
    load_bed(player, context->hop, archive, load_playbacks(player, context, archive));
}
