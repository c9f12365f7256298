/* Every record begins with the pool's name:
 *   pool       three streams, triggers counted, plays asked for, clips gathered, halted, and the
 *              hops for which its generator has been silent
 *   clip       a name; one record for each, the longest unheard first
 *   picks      the recent draws, newest first, as indices of that list
 *   rest       voice, start and end of its last clip, share of the gaps, portion of that
 *   bed        running, when the next clip starts, and that variation
 *   sounding   voice or -1 for the bed, start, end, stopped early, the variation, its semitones
 *   slice      clip, and its two ends; one record for each that was heard, newest first
 *   thunder    when it is due, and how near its flash was
 * A variation is: clip, pitch, dB, fade-in, fade-out, start, length, loops, held, seed. */
#include "engine/pools/pool_state.h"

#include <string.h>

#include "base/numbers.h"
#include "engine/pools/clip_names.h"

#define VARIED_DB_MAX 24
#define FADE_MAX_S 60
#define SEMITONES_MAX 72
#define THUNDER_DUE_MAX_S 10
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
    archive_put_text(
        archive, variation->clip == NO_CLIP ? "" : clip_names_at(player->pool, variation->clip));
    archive_put_number(archive, variation->pitch);
    archive_put_number(archive, variation->varied_db);
    archive_put_number(archive, variation->fade_in_s);
    archive_put_number(archive, variation->fade_out_s);
    archive_put_number(archive, variation->excerpt.start_s);
    archive_put_number(archive, variation->excerpt.length_s);
    archive_put_number(archive, variation->excerpt.loops);
    archive_put_number(archive, variation->excerpt.held);
    archive_put_number(archive, (double)variation->excerpt.seed);
}

/* Whether the pool's sounds can outlast its files. */
static bool is_endless(const struct pool_player *player, const struct hop *hop)
{
    return player->pool->generator || pool_integer(player, hop, PARAM_POOL_LOOP);
}

static struct excerpt read_excerpt(const struct pool_player *player, const struct hop *hop,
                                   struct record *record)
{
    const bool endless = is_endless(player, hop);
    struct excerpt excerpt = {.start_s = record_number(record, 0, player->longest_s, 0)};
    excerpt.length_s = record_number(record, 0, MAX(player->longest_s, EXCERPT_MAX_S), 0);
    excerpt.loops = record_number(record, 0, 1, 0) > 0 && endless && !player->pool->generator;
    excerpt.held = record_number(record, 0, 1, 0) > 0 && excerpt.loops;
    excerpt.seed = (uint64_t)record_number(record, 0, ldexp(1, EXCERPT_SEED_BITS), 0);
    return excerpt;
}

static struct variation read_variation(const struct pool_player *player, const struct hop *hop,
                                       struct record *record)
{
    struct variation variation = {.clip = clip_names_find(player->pool, record_text(record))};
    variation.pitch = (float)record_number(record, VARIATION_PITCH_MIN, 1 / VARIATION_PITCH_MIN, 1);
    variation.varied_db = (float)record_number(record, -VARIED_DB_MAX, VARIED_DB_MAX, 0);
    variation.fade_in_s = (float)record_number(record, 0, FADE_MAX_S, 0);
    variation.fade_out_s = (float)record_number(record, 0, FADE_MAX_S, 0);
    variation.excerpt = read_excerpt(player, hop, record);
    return variation;
}

static void save_picker(const struct pool_player *player, struct archive *archive)
{
    const struct picker *picker = &player->picker;
    uint16_t indices[POOL_CLIPS_MAX];
    for (int index = 0; index < picker->count; index++) {
        indices[picker->order[index]] = index;
        begin_record(player, archive, "clip");
        archive_put_text(archive, clip_names_at(player->pool, picker->order[index]));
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
        new_indices[picker->count] = (int16_t)clip_names_find(player->pool, record_text(&record));
    }
    picker->recent_count = 0;
    record = (struct record){archive};
    if (picker->count > 0 && next_record(player, &record, "picks"))
        while (picker->recent_count < PICKER_RECENT_MAX && record_has_more(&record))
            picker->recent[picker->recent_count++] =
                (uint16_t)record_number(&record, 0, picker->count - 1, 0);
    picker_renumber(picker, new_indices, clip_names_count(player->pool), &player->picks);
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
    const int64_t latest_end =
        is_endless(player, hop)
            ? hop->from + longest + hop_frames(hop, EXCERPT_MAX_S / VARIATION_SPEED_MIN)
            : *start_frame + longest;
    *end_frame = CLAMP(end, *start_frame, latest_end);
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
        archive_put_number(archive, playback->semitones);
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
        playback.variation = read_variation(player, hop, &record);
        playback.variation.trimmed = playback.voice == BED_VOICE;
        const bool heard = playback.voice == BED_VOICE && !playback.stopped && !player->muted &&
                           playback.variation.clip != NO_CLIP && bed_room-- > 0;
        if (playback.variation.clip != NO_CLIP)
            playback.semitones = variation_semitones(&playback.variation, hop, player->member);
        if (!heard && pool_number(player, hop, PARAM_POOL_BEATS) > 0)
            playback.semitones =
                (float)record_number(&record, -SEMITONES_MAX, SEMITONES_MAX, playback.semitones);
        if (heard) {
            variation_place_bed(&playback.variation, hop, player->member);
            const int64_t frames = variation_frames(&playback.variation, hop, player->member);
            playback.end_frame = playback.variation.excerpt.held
                                     ? MIN(playback.end_frame, hop->from + frames)
                                     : playback.start_frame + frames;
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
    bed->next = read_variation(player, hop, &record);
    bed->next.trimmed = true;
    bed->next_frame = MIN(next_frame, heard_until - hop_frames(hop, bed->next.fade_in_s));
}

static void save_slices(const struct pool_player *player, struct archive *archive)
{
    for (int age = 0; age < player->slices.count; age++) {
        const struct slice *slice = &player->slices.list[age];
        begin_record(player, archive, "slice");
        archive_put_text(archive,
                         slice->clip == NO_CLIP ? "" : clip_names_at(player->pool, slice->clip));
        archive_put_number(archive, slice->from);
        archive_put_number(archive, slice->until);
    }
}

static void load_slices(struct pool_player *player, const struct archive *archive)
{
    struct slice_history *slices = &player->slices;
    struct record record = {archive};
    slices->count = 0;
    while (slices->count < SLICES_REMEMBERED && next_record(player, &record, "slice")) {
        struct slice *slice = &slices->list[slices->count++];
        slice->clip = clip_names_find(player->pool, record_text(&record));
        slice->from = (float)record_number(&record, 0, 1, 0);
        slice->until = (float)record_number(&record, 0, 1, 0);
    }
}

static void save_thunder(const struct pool_player *player, struct archive *archive)
{
    for (int i = 0; i < player->thunder.count; i++) {
        begin_record(player, archive, "thunder");
        archive_put_frame(archive, player->thunder.flashes[i].heard_frame);
        archive_put_number(archive, player->thunder.flashes[i].nearness);
    }
}

static void load_thunder(struct pool_player *player, const struct hop *hop,
                         const struct archive *archive)
{
    struct due_thunder *thunder = &player->thunder;
    struct record record = {archive};
    while (thunder->count < THUNDER_DUE_MAX && next_record(player, &record, "thunder")) {
        const int64_t frame = record_frame(&record);
        struct flash *flash = &thunder->flashes[thunder->count++];
        flash->heard_frame =
            CLAMP(frame, hop->from, hop->from + hop_frames(hop, THUNDER_DUE_MAX_S));
        flash->nearness = (float)record_number(&record, 0, 1, 0);
    }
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
    archive_put_number(archive, player->halted);
    archive_put_number(archive, player->silent_hops);
    save_picker(player, archive);
    save_slices(player, archive);
    save_thunder(player, archive);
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
    player->halted = record_number(&record, 0, 1, 0) > 0;
    player->silent_hops = (int)record_number(&record, 0, SILENT_HOPS_MAX, 0);
    for (int i = 0; i < player->plays_asked; i++)
        player->asked_regions[i] = region_of_pool(context->hop->settings, player->member);
    load_picker(player, archive, scratch);
    load_slices(player, archive);
    load_thunder(player, context->hop, archive);
    load_voices(player, context->hop, archive);
    load_bed(player, context->hop, archive, load_playbacks(player, context, archive));
}
