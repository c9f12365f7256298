#include "engine/pools/performer.h"

#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "engine/pools/bed.h"

/* In the order of /pool/NAME/trigger. */
enum trigger {
    TRIGGER_FREE,
    TRIGGER_BEAT,
    TRIGGER_BAR,
    TRIGGER_ONSET,
    TRIGGER_SPAWN,
    TRIGGER_BED,
    TRIGGER_MANUAL,
};

/* Rounding must not make a clip that is cut to the length of a bar miss the next bar. */
enum { ROUNDING_FRAMES = 2 };

#define MUTE_SECONDS 0.05f
#define REMOVAL_SECONDS 1.0f

/* `slot` is that of member 0, as PARAM_POOL_VOICES. */
static float own_number(const struct performer *performer, const struct hop *hop, int slot)
{
    return settings_number(hop->settings, slot + performer->member);
}

static int own_integer(const struct performer *performer, const struct hop *hop, int slot)
{
    return settings_integer(hop->settings, slot + performer->member);
}

/* Lanes. */

static struct lane idle_lane(const struct hop *hop)
{
    const int64_t long_ago = hop->now - hop->rate_hz;
    return (struct lane){long_ago, long_ago};
}

static int64_t ready_frame(const struct performer *performer, const struct hop *hop,
                           const struct lane *lane)
{
    const struct range gap = settings_range(hop->settings, PARAM_POOL_GAP_MIN + performer->member,
                                            PARAM_POOL_GAP_MAX + performer->member);
    const double gap_frames = (double)lerp(gap.low, gap.high, lane->gap_share) * hop->rate_hz;
    const double added_frames = (double)own_number(performer, hop, PARAM_POOL_GAP_BY_LENGTH) *
                                (double)(lane->end_frame - lane->start_frame);
    return lane->end_frame + (int64_t)(lane->portion * (gap_frames + added_frames) + 0.5);
}

static void occupy(struct performer *performer, int lane, int64_t start_frame, int64_t end_frame)
{
    performer->lanes[lane] =
        (struct lane){start_frame, end_frame, random_bell(&performer->turns, 0, 1), 1};
}

/* Draws a clip and starts it in the sound's lane, at its frame. `source` may be NULL. */
static bool start(struct performer *performer, const struct booth *booth, struct sound sound,
                  const struct source *source, bool take_over)
{
    const struct hop *hop = booth->hop;
    struct clip_set sounding;
    playing_clips(booth->playing, performer->member, sound.start_frame, &sounding);
    const int clip = picker_draw(&performer->picker, own_integer(performer, hop, PARAM_POOL_PICKER),
                                 performer->pool->weights, &sounding, &performer->picks);
    sound.member = performer->member;
    sound.take = take_draw(hop, performer->member, clip, &performer->takes);
    if (source)
        sound.take.source = *source;
    if (!playing_start(booth, &sound, take_over)) {
        picker_put_back(&performer->picker, clip);
        return false;
    }
    occupy(performer, sound.lane, sound.start_frame, sound.end_frame);
    return true;
}

/* Triggers. */

/* Whether the trigger with that number passes `every`, `offset` and `chance`. */
static bool turn_counts(struct performer *performer, const struct hop *hop, int64_t number)
{
    const int every = own_integer(performer, hop, PARAM_POOL_EVERY);
    return (number - own_integer(performer, hop, PARAM_POOL_OFFSET)) % every == 0 &&
           random_unit(&performer->turns) < own_number(performer, hop, PARAM_POOL_CHANCE);
}

/* A trigger that finds every voice sounding or resting is lost. */
static void fire(struct performer *performer, const struct booth *booth, int64_t number,
                 int64_t frame, bool on_beat, const struct source *source)
{
    if (!turn_counts(performer, booth->hop, number))
        return;
    for (int lane = 0; lane < own_integer(performer, booth->hop, PARAM_POOL_VOICES); lane++)
        if (ready_frame(performer, booth->hop, &performer->lanes[lane]) <=
            frame + ROUNDING_FRAMES) {
            const struct sound sound = {.lane = lane, .start_frame = frame, .on_beat = on_beat};
            start(performer, booth, sound, source, false);
            return;
        }
}

static void step_free_lane(struct performer *performer, const struct booth *booth, int lane)
{
    const struct hop *hop = booth->hop;
    int64_t frame = ready_frame(performer, hop, &performer->lanes[lane]);
    if (frame < hop->from - hop->hop_frames) {
        /* It has been idle. Joining somewhere within a rest keeps voices from starting as one. */
        occupy(performer, lane, hop->from, hop->from);
        performer->lanes[lane].portion = random_unit(&performer->turns);
        frame = ready_frame(performer, hop, &performer->lanes[lane]);
    }
    frame = MAX(frame, hop->from);
    if (frame >= hop->until)
        return;
    /* A turn that is passed over takes as long as one that is played. */
    if (!turn_counts(performer, hop, performer->turn_count++) ||
        !start(performer, booth, (struct sound){.lane = lane, .start_frame = frame}, NULL, false))
        occupy(performer, lane, frame, frame + hop_frames(hop, performer->mean_seconds));
}

static void step_beats(struct performer *performer, const struct booth *booth, bool bars_only)
{
    const struct pulse *pulse = &booth->hop->pulse;
    for (const struct beat *beat = pulse->beats; beat < pulse->beats + pulse->count; beat++)
        if (!bars_only || beat->place == 1)
            fire(performer, booth, bars_only ? beat->bar : beat->number, beat->frame, true, NULL);
}

static void step_spawns(struct performer *performer, const struct booth *booth)
{
    const struct births *births = &booth->hop->births;
    for (const struct birth *birth = births->list; birth < births->list + births->count; birth++) {
        struct source source = {.rest_frame = birth->end_frame};
        memcpy(source.place, birth->place, sizeof source.place);
        memcpy(source.velocity, birth->velocity, sizeof source.velocity);
        fire(performer, booth, performer->turn_count++, birth->frame, birth->on_beat, &source);
    }
}

static bool is_active(const struct performer *performer, const struct hop *hop)
{
    const struct range layers =
        settings_range(hop->settings, PARAM_POOL_LAYER_MIN + performer->member,
                       PARAM_POOL_LAYER_MAX + performer->member);
    return !performer->muted && hop->relief.layer >= (int)layers.low &&
           hop->relief.layer <= (int)layers.high &&
           hop_within_hours(hop, own_number(performer, hop, PARAM_POOL_HOUR_FROM),
                            own_number(performer, hop, PARAM_POOL_HOUR_TO));
}

void performer_step_trigger(struct performer *performer, const struct booth *booth)
{
    const struct hop *hop = booth->hop;
    const enum trigger trigger = is_active(performer, hop)
                                     ? own_integer(performer, hop, PARAM_POOL_TRIGGER)
                                     : TRIGGER_MANUAL;
    if (trigger != TRIGGER_BED)
        bed_stop(performer, booth);
    switch (trigger) {
    case TRIGGER_FREE:
        for (int lane = 0; lane < own_integer(performer, hop, PARAM_POOL_VOICES); lane++)
            step_free_lane(performer, booth, lane);
        break;
    case TRIGGER_BEAT:
    case TRIGGER_BAR:
        step_beats(performer, booth, trigger == TRIGGER_BAR);
        break;
    case TRIGGER_ONSET:
        if (hop->heard.hits[HIT_ONSET] > 0)
            fire(performer, booth, performer->turn_count++, hop->from, false, NULL);
        break;
    case TRIGGER_SPAWN:
        step_spawns(performer, booth);
        break;
    case TRIGGER_BED:
        bed_step(performer, booth);
        break;
    case TRIGGER_MANUAL:
        break;
    }
}

void performer_ask(struct performer *performer)
{
    performer->plays_asked = MIN(performer->plays_asked + 1, VOICES_MAX);
}

/* A lane that is silent at moment.from, or else the one whose clip is oldest. */
static int lane_to_take(const struct performer *performer, const struct hop *hop)
{
    int oldest = 0;
    for (int lane = 0; lane < own_integer(performer, hop, PARAM_POOL_VOICES); lane++) {
        if (performer->lanes[lane].end_frame <= hop->from)
            return lane;
        if (performer->lanes[lane].start_frame < performer->lanes[oldest].start_frame)
            oldest = lane;
    }
    return oldest;
}

/* Plays of one hop start on one frame, so those past the pool's voices could never be heard. */
void performer_step_asked(struct performer *performer, const struct booth *booth)
{
    const struct hop *hop = booth->hop;
    const int asked = performer->muted ? 0 : performer->plays_asked;
    const bool is_trigger = own_integer(performer, hop, PARAM_POOL_TRIGGER) == TRIGGER_MANUAL;
    performer->plays_asked = 0;
    for (int play = 0; play < asked; play++) {
        if (is_trigger && !turn_counts(performer, hop, performer->turn_count++))
            continue;
        const struct sound sound = {.lane = lane_to_take(performer, hop), .start_frame = hop->from};
        if (performer->lanes[sound.lane].start_frame >= hop->from &&
            performer->lanes[sound.lane].end_frame > hop->from)
            return;
        if (!start(performer, booth, sound, NULL, true))
            return;
    }
}

void performer_undo(struct performer *performer, const struct sound *sound, const struct hop *hop)
{
    if (performer->lanes[sound->lane].start_frame == sound->start_frame)
        performer->lanes[sound->lane] = idle_lane(hop);
    if (sound->take.clip != NO_CLIP)
        picker_put_back(&performer->picker, sound->take.clip);
}

/* Changes of settings and pools. */

static void fall_idle(struct performer *performer, const struct hop *hop)
{
    performer->bed.running = false;
    for (int lane = 0; lane < VOICES_MAX; lane++)
        performer->lanes[lane] = idle_lane(hop);
}

void performer_let_go(struct performer *performer, const struct booth *booth, float fade_seconds)
{
    for (int i = 0; i < booth->playing->count; i++) {
        struct sound *sound = &booth->playing->sounds[i];
        if (sound->member == performer->member) {
            playing_stop(booth, sound, fade_seconds);
            sound->member = NO_MEMBER;
        }
    }
    fall_idle(performer, booth->hop);
}

static void mute(struct performer *performer, const struct booth *booth)
{
    for (int i = 0; i < booth->playing->count; i++)
        if (booth->playing->sounds[i].member == performer->member)
            playing_stop(booth, &booth->playing->sounds[i], MUTE_SECONDS);
    fall_idle(performer, booth->hop);
}

static struct random named_stream(const struct performer *performer, const char *purpose)
{
    char name[2 * NAME_SIZE];
    snprintf(name, sizeof name, "pool %s %s", performer->pool->name, purpose);
    return random_stream(performer->seed, name);
}

static void reseed(struct performer *performer, uint32_t seed)
{
    performer->seed = seed;
    performer->picks = named_stream(performer, "picks");
    performer->takes = named_stream(performer, "takes");
    performer->turns = named_stream(performer, "turns");
}

static void measure_clips(struct performer *performer)
{
    performer->mean_seconds = performer->longest_seconds = 0;
    for (int i = 0; i < performer->pool->count; i++) {
        const double seconds =
            (double)performer->pool->clips[i]->frames / performer->pool->clips[i]->rate_hz;
        performer->mean_seconds += seconds / performer->pool->count;
        performer->longest_seconds = MAX(performer->longest_seconds, seconds);
    }
}

static void renumber(int *clip, const int16_t *new_indices)
{
    if (*clip != NO_CLIP)
        *clip = new_indices[*clip];
}

static void carry_over(struct performer *performer, const struct pool *pool,
                       struct playing *playing, int16_t *new_indices)
{
    for (int i = 0; i < performer->picker.count; i++)
        new_indices[i] = (int16_t)pool_find(pool, performer->pool->clips[i]->name);
    picker_renumber(&performer->picker, new_indices, pool->count, &performer->picks);
    renumber(&performer->bed.next.clip, new_indices);
    for (int i = 0; i < playing->count; i++)
        if (playing->sounds[i].member == performer->member)
            renumber(&playing->sounds[i].take.clip, new_indices);
    performer->pool = pool;
    measure_clips(performer);
}

static void begin(struct performer *performer, int member, const struct hop *hop)
{
    performer->member = member;
    performer->pool = &hop->pools->members[member];
    performer->turn_count = performer->plays_asked = 0;
    performer->picker.count = performer->picker.recent_count = performer->picker.gathered = 0;
    performer->bed.next.clip = NO_CLIP;
    fall_idle(performer, hop);
    reseed(performer, settings_seed(hop->settings, PARAM_SEED_POOLS));
}

void performer_refresh(struct performer *performer, int member, const struct booth *booth,
                       int16_t *scratch)
{
    const struct hop *hop = booth->hop;
    const struct pool *pool = &hop->pools->members[member];
    if (performer->pool && performer->pool != pool &&
        (pool->count == 0 || strcmp(performer->pool->name, pool->name) != 0)) {
        performer_let_go(performer, booth, REMOVAL_SECONDS);
        performer->pool = NULL;
    }
    if (pool->count == 0)
        return;
    const bool changed = performer->pool != pool;
    if (!performer->pool)
        begin(performer, member, hop);
    if (performer->seed != settings_seed(hop->settings, PARAM_SEED_POOLS))
        reseed(performer, settings_seed(hop->settings, PARAM_SEED_POOLS));
    if (changed)
        carry_over(performer, pool, booth->playing, scratch);

    const bool muted = own_integer(performer, hop, PARAM_POOL_MUTE);
    if (muted && !performer->muted)
        mute(performer, booth);
    performer->muted = muted;
}
