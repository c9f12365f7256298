#include "engine/player.h"

#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "engine/bed.h"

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
static float own_number(const struct player *player, const struct moment *moment, int slot)
{
    return settings_number(moment->settings, slot + player->member);
}

static int own_integer(const struct player *player, const struct moment *moment, int slot)
{
    return settings_integer(moment->settings, slot + player->member);
}

/* Lanes. */

static struct lane idle_lane(const struct moment *moment)
{
    const int64_t long_ago = moment->now - moment->rate_hz;
    return (struct lane){long_ago, long_ago};
}

static int64_t ready_frame(const struct player *player, const struct moment *moment,
                           const struct lane *lane)
{
    const struct range gap = settings_range(moment->settings, PARAM_POOL_GAP_MIN + player->member,
                                            PARAM_POOL_GAP_MAX + player->member);
    const double gap_frames = (double)lerp(gap.low, gap.high, lane->gap_share) * moment->rate_hz;
    const double added_frames = (double)own_number(player, moment, PARAM_POOL_GAP_BY_LENGTH) *
                                (double)(lane->end_frame - lane->start_frame);
    return lane->end_frame + (int64_t)(lane->portion * (gap_frames + added_frames) + 0.5);
}

static void occupy(struct player *player, int lane, int64_t start_frame, int64_t end_frame)
{
    player->lanes[lane] =
        (struct lane){start_frame, end_frame, random_bell(&player->turns, 0, 1), 1};
}

/* Draws a clip and starts it in the sound's lane, at its frame. `source` may be NULL. */
static bool start(struct player *player, const struct booth *booth, struct sound sound,
                  const struct source *source, bool take_over)
{
    const struct moment *moment = booth->moment;
    struct clip_set sounding;
    playing_clips(booth->playing, player->member, sound.start_frame, &sounding);
    const int clip = picker_draw(&player->picker, own_integer(player, moment, PARAM_POOL_PICKER),
                                 player->pool->weights, &sounding, &player->picks);
    sound.member = player->member;
    sound.take = take_draw(moment, player->member, clip, &player->takes);
    if (source)
        sound.take.source = *source;
    if (!playing_start(booth, &sound, take_over)) {
        picker_put_back(&player->picker, clip);
        return false;
    }
    occupy(player, sound.lane, sound.start_frame, sound.end_frame);
    return true;
}

/* Triggers. */

/* Whether the trigger with that number passes `every`, `offset` and `chance`. */
static bool turn_counts(struct player *player, const struct moment *moment, int64_t number)
{
    const int every = own_integer(player, moment, PARAM_POOL_EVERY);
    return (number - own_integer(player, moment, PARAM_POOL_OFFSET)) % every == 0 &&
           random_unit(&player->turns) < own_number(player, moment, PARAM_POOL_CHANCE);
}

/* A trigger that finds every voice sounding or resting is lost. */
static void fire(struct player *player, const struct booth *booth, int64_t number, int64_t frame,
                 bool on_beat, const struct source *source)
{
    if (!turn_counts(player, booth->moment, number))
        return;
    for (int lane = 0; lane < own_integer(player, booth->moment, PARAM_POOL_VOICES); lane++)
        if (ready_frame(player, booth->moment, &player->lanes[lane]) <= frame + ROUNDING_FRAMES) {
            const struct sound sound = {.lane = lane, .start_frame = frame, .on_beat = on_beat};
            start(player, booth, sound, source, false);
            return;
        }
}

static void step_free_lane(struct player *player, const struct booth *booth, int lane)
{
    const struct moment *moment = booth->moment;
    int64_t frame = ready_frame(player, moment, &player->lanes[lane]);
    if (frame < moment->from - moment->hop_frames) {
        /* It has been idle. Joining somewhere within a rest keeps voices from starting as one. */
        occupy(player, lane, moment->from, moment->from);
        player->lanes[lane].portion = random_unit(&player->turns);
        frame = ready_frame(player, moment, &player->lanes[lane]);
    }
    frame = MAX(frame, moment->from);
    if (frame >= moment->until)
        return;
    /* A turn that is passed over takes as long as one that is played. */
    if (!turn_counts(player, moment, player->turn_count++) ||
        !start(player, booth, (struct sound){.lane = lane, .start_frame = frame}, NULL, false))
        occupy(player, lane, frame, frame + moment_frames(moment, player->mean_seconds));
}

static void step_beats(struct player *player, const struct booth *booth, bool bars_only)
{
    const struct pulse *pulse = &booth->moment->pulse;
    for (const struct beat *beat = pulse->beats; beat < pulse->beats + pulse->count; beat++)
        if (!bars_only || beat->place == 1)
            fire(player, booth, bars_only ? beat->bar : beat->number, beat->frame, true, NULL);
}

static void step_spawns(struct player *player, const struct booth *booth)
{
    const struct births *births = &booth->moment->births;
    for (const struct birth *birth = births->list; birth < births->list + births->count; birth++) {
        struct source source = {.rest_frame = birth->end_frame};
        memcpy(source.place, birth->place, sizeof source.place);
        memcpy(source.velocity, birth->velocity, sizeof source.velocity);
        fire(player, booth, player->turn_count++, birth->frame, birth->on_beat, &source);
    }
}

static bool is_active(const struct player *player, const struct moment *moment)
{
    const struct range layers =
        settings_range(moment->settings, PARAM_POOL_LAYER_MIN + player->member,
                       PARAM_POOL_LAYER_MAX + player->member);
    return !player->muted && moment->relief.layer >= (int)layers.low &&
           moment->relief.layer <= (int)layers.high &&
           moment_within_hours(moment, own_number(player, moment, PARAM_POOL_HOUR_FROM),
                               own_number(player, moment, PARAM_POOL_HOUR_TO));
}

void player_step_trigger(struct player *player, const struct booth *booth)
{
    const struct moment *moment = booth->moment;
    const enum trigger trigger = is_active(player, moment)
                                     ? own_integer(player, moment, PARAM_POOL_TRIGGER)
                                     : TRIGGER_MANUAL;
    if (trigger != TRIGGER_BED)
        bed_stop(player, booth);
    switch (trigger) {
    case TRIGGER_FREE:
        for (int lane = 0; lane < own_integer(player, moment, PARAM_POOL_VOICES); lane++)
            step_free_lane(player, booth, lane);
        break;
    case TRIGGER_BEAT:
    case TRIGGER_BAR:
        step_beats(player, booth, trigger == TRIGGER_BAR);
        break;
    case TRIGGER_ONSET:
        if (moment->heard.hits[HIT_ONSET] > 0)
            fire(player, booth, player->turn_count++, moment->from, false, NULL);
        break;
    case TRIGGER_SPAWN:
        step_spawns(player, booth);
        break;
    case TRIGGER_BED:
        bed_step(player, booth);
        break;
    case TRIGGER_MANUAL:
        break;
    }
}

void player_ask(struct player *player)
{
    player->plays_asked = MIN(player->plays_asked + 1, VOICES_MAX);
}

/* A lane that is silent at moment.from, or else the one whose clip is oldest. */
static int lane_to_take(const struct player *player, const struct moment *moment)
{
    int oldest = 0;
    for (int lane = 0; lane < own_integer(player, moment, PARAM_POOL_VOICES); lane++) {
        if (player->lanes[lane].end_frame <= moment->from)
            return lane;
        if (player->lanes[lane].start_frame < player->lanes[oldest].start_frame)
            oldest = lane;
    }
    return oldest;
}

/* Plays of one hop start on one frame, so those past the pool's voices could never be heard. */
void player_step_asked(struct player *player, const struct booth *booth)
{
    const struct moment *moment = booth->moment;
    const int asked = player->muted ? 0 : player->plays_asked;
    const bool is_trigger = own_integer(player, moment, PARAM_POOL_TRIGGER) == TRIGGER_MANUAL;
    player->plays_asked = 0;
    for (int play = 0; play < asked; play++) {
        if (is_trigger && !turn_counts(player, moment, player->turn_count++))
            continue;
        const struct sound sound = {.lane = lane_to_take(player, moment),
                                    .start_frame = moment->from};
        if (player->lanes[sound.lane].start_frame >= moment->from &&
            player->lanes[sound.lane].end_frame > moment->from)
            return;
        if (!start(player, booth, sound, NULL, true))
            return;
    }
}

void player_undo(struct player *player, const struct sound *sound, const struct moment *moment)
{
    if (player->lanes[sound->lane].start_frame == sound->start_frame)
        player->lanes[sound->lane] = idle_lane(moment);
    if (sound->take.clip != NO_CLIP)
        picker_put_back(&player->picker, sound->take.clip);
}

/* Changes of settings and pools. */

static void fall_idle(struct player *player, const struct moment *moment)
{
    player->bed.running = false;
    for (int lane = 0; lane < VOICES_MAX; lane++)
        player->lanes[lane] = idle_lane(moment);
}

void player_let_go(struct player *player, const struct booth *booth, float fade_seconds)
{
    for (int i = 0; i < booth->playing->count; i++) {
        struct sound *sound = &booth->playing->sounds[i];
        if (sound->member == player->member) {
            playing_stop(booth, sound, fade_seconds);
            sound->member = NO_MEMBER;
        }
    }
    fall_idle(player, booth->moment);
}

static void mute(struct player *player, const struct booth *booth)
{
    for (int i = 0; i < booth->playing->count; i++)
        if (booth->playing->sounds[i].member == player->member)
            playing_stop(booth, &booth->playing->sounds[i], MUTE_SECONDS);
    fall_idle(player, booth->moment);
}

static struct random named_stream(const struct player *player, const char *purpose)
{
    char name[2 * NAME_SIZE];
    snprintf(name, sizeof name, "pool %s %s", player->pool->name, purpose);
    return random_stream(player->seed, name);
}

static void reseed(struct player *player, uint32_t seed)
{
    player->seed = seed;
    player->picks = named_stream(player, "picks");
    player->takes = named_stream(player, "takes");
    player->turns = named_stream(player, "turns");
}

static void measure_clips(struct player *player)
{
    player->mean_seconds = player->longest_seconds = 0;
    for (int i = 0; i < player->pool->count; i++) {
        const double seconds =
            (double)player->pool->clips[i]->frames / player->pool->clips[i]->rate_hz;
        player->mean_seconds += seconds / player->pool->count;
        player->longest_seconds = MAX(player->longest_seconds, seconds);
    }
}

static void renumber(int *clip, const int16_t *new_indices)
{
    if (*clip != NO_CLIP)
        *clip = new_indices[*clip];
}

static void carry_over(struct player *player, const struct pool *pool, struct playing *playing,
                       int16_t *new_indices)
{
    for (int i = 0; i < player->picker.count; i++)
        new_indices[i] = (int16_t)pool_find(pool, player->pool->clips[i]->name);
    picker_renumber(&player->picker, new_indices, pool->count, &player->picks);
    renumber(&player->bed.next.clip, new_indices);
    for (int i = 0; i < playing->count; i++)
        if (playing->sounds[i].member == player->member)
            renumber(&playing->sounds[i].take.clip, new_indices);
    player->pool = pool;
    measure_clips(player);
}

static void begin(struct player *player, int member, const struct moment *moment)
{
    player->member = member;
    player->pool = &moment->pools->members[member];
    player->turn_count = player->plays_asked = 0;
    player->picker.count = player->picker.recent_count = player->picker.gathered = 0;
    player->bed.next.clip = NO_CLIP;
    fall_idle(player, moment);
    reseed(player, settings_seed(moment->settings, PARAM_SEED_POOLS));
}

void player_refresh(struct player *player, int member, const struct booth *booth, int16_t *scratch)
{
    const struct moment *moment = booth->moment;
    const struct pool *pool = &moment->pools->members[member];
    if (player->pool && player->pool != pool &&
        (pool->count == 0 || strcmp(player->pool->name, pool->name) != 0)) {
        player_let_go(player, booth, REMOVAL_SECONDS);
        player->pool = NULL;
    }
    if (pool->count == 0)
        return;
    const bool changed = player->pool != pool;
    if (!player->pool)
        begin(player, member, moment);
    if (player->seed != settings_seed(moment->settings, PARAM_SEED_POOLS))
        reseed(player, settings_seed(moment->settings, PARAM_SEED_POOLS));
    if (changed)
        carry_over(player, pool, booth->playing, scratch);

    const bool muted = own_integer(player, moment, PARAM_POOL_MUTE);
    if (muted && !player->muted)
        mute(player, booth);
    player->muted = muted;
}
