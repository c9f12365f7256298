/* The clips part alone, under what a render cannot bring about: a DAW's stops and locates, pools of
 * another rate, and states that hold any numbers. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "engine/part.h"
#include "engine/voices.h"
#include "support/unit.h"

enum {
    RATE = 48000,
    HOP = RATE / HOPS_PER_SECOND,
    LEAD = 10 * HOP,
    CLIPS = 6,
    LONGEST = RATE / 2,
    EVENTS_MAX = 1 << 16,
    RING_ITEMS = 4096,
};
enum { FREE, BEAT, BAR, ONSET, SPAWN, BED, MANUAL };

struct said {
    int64_t frame;
    int id;
    bool start, on_beat;
    float seconds;
    const char *file;
};

struct rig {
    void *part;
    struct settings settings;
    struct hop hop;
    struct engine_stats engine_stats;
    struct outbox outbox;
    struct clip clips[CLIPS];
    bool may_retune; /* a pool's pitch may change, and with it the length of a sounding clip */
    const struct clip *list[CLIPS];
    enum POOL_GENERATOR second_generator; /* which pool 1 has in place of clips */
    struct pools pools[2];                /* generations, used in turn */
    int said_count, cancels;
    struct said said[EVENTS_MAX];
    struct cue last_clip_cue;
};

static void refresh(struct rig *rig)
{
    clips_part.refresh(rig->part, &rig->hop, &rig->outbox);
}

static void set(struct rig *rig, int slot, float number)
{
    rig->settings.numbers[slot] = number;
    refresh(rig);
}

/* A new generation, in which pool 0 has the clips from `first` on, and pool 1 all or none. */
static void reload(struct rig *rig, int first, bool with_second)
{
    struct pools *pools = &rig->pools[rig->hop.pools == rig->pools];
    pools->members[0] = (struct pool){"a", CLIPS - first, rig->list + first};
    pools->members[1] = (struct pool){"b", with_second ? CLIPS : 0, rig->list};
    if (with_second && rig->second_generator)
        pools->members[1] = (struct pool){.name = "b", .generator = rig->second_generator};
    rig->hop.pools = pools;
    refresh(rig);
}

static struct rig *rig_new(int seed, int trigger, const int frames[CLIPS], int clip_rate_hz)
{
    static const float samples[LONGEST + 2 * CLIP_GUARD_FRAMES];
    static const char *const names[CLIPS] = {"0", "1", "2", "3", "4", "5"};
    struct rig *rig = calloc(1, sizeof *rig);
    rig->part = calloc(1, clips_part.bytes);
    settings_init(&rig->settings);
    rig->settings.numbers[PARAM_SEED_WORLD] = (float)seed;
    rig->settings.numbers[PARAM_POOL_TRIGGER] = (float)trigger;
    rig->settings.numbers[PARAM_POOL_GAP_MIN] = rig->settings.numbers[PARAM_POOL_GAP_MAX] = 0;
    for (int i = 0; i < CLIPS; i++) {
        rig->clips[i] = (struct clip){
            names[i], {samples + CLIP_GUARD_FRAMES}, frames[i], clip_rate_hz, CLIP_SILENT_LUFS};
        rig->list[i] = &rig->clips[i];
    }
    rig->hop = (struct hop){RATE, HOP, .from = LEAD, .until = LEAD, .settings = &rig->settings};
    rig->outbox = (struct outbox){.events = ring_new(sizeof(struct event), RING_ITEMS),
                                  .cues = ring_new(sizeof(struct cue), RING_ITEMS),
                                  .voices = voices_new(),
                                  .engine_stats = &rig->engine_stats};
    reload(rig, 0, false);
    return rig;
}

static void rig_free(struct rig *rig)
{
    assert_int_equal(ring_drops(rig->outbox.events) + ring_drops(rig->outbox.cues), 0);
    ring_free(rig->outbox.events);
    ring_free(rig->outbox.cues);
    voices_free(rig->outbox.voices);
    free(rig->part);
    free(rig);
}

static void collect(struct rig *rig)
{
    for (struct event event; ring_pop(rig->outbox.events, &event);) {
        if (event.kind != EVENT_MESSAGE || event.sent == SENT_FAIL)
            continue;
        const bool start = event.sent == SENT_CLIP_START;
        assert_true(rig->said_count < EVENTS_MAX);
        rig->said[rig->said_count++] = (struct said){event.frame,
                                                     (int)event.numbers[start ? 4 : 0],
                                                     start,
                                                     event.timing == TIMING_ON_BEAT,
                                                     event.numbers[0],
                                                     event.texts[1]};
    }
    for (struct cue cue; ring_pop(rig->outbox.cues, &cue);) {
        rig->cancels += cue.kind == CUE_CANCEL;
        if (cue.kind != CUE_CLIP)
            continue;
        rig->last_clip_cue = cue;
        assert_true(cue.end_frame > cue.frame && cue.clip.speed > 0);
        if (cue.clip.clip)
            assert_in_range(cue.clip.first_frame, 0, cue.clip.clip->frames - 1);
    }
}

static void run(struct rig *rig, int hops)
{
    struct hop *hop = &rig->hop;
    for (int hop_index = 0; hop_index < hops; hop_index++) {
        hop->now += HOP;
        hop->until += HOP;
        clips_part.step(rig->part, hop, &rig->outbox);
        voices_step(&rig->outbox, hop);
        collect(rig);
        hop->from = hop->until;
        hop->beats = (struct beats){0};
    }
}

/* For the next hop. */
static void beat_at(struct rig *rig, int64_t frame)
{
    rig->hop.beats.count = 1;
    rig->hop.beats.list[0] = (struct beat){frame, .in_bar = 1, .meter = 4};
}

/* For the next hop; and drops the messages that a host would. */
static void withdraw_from(struct rig *rig, int64_t frame)
{
    collect(rig);
    rig->hop.beats.withdrawn = true;
    rig->hop.beats.withdrawn_from = frame;
    int kept = 0;
    for (int i = 0; i < rig->said_count; i++)
        if (!rig->said[i].on_beat || rig->said[i].frame < frame)
            rig->said[kept++] = rig->said[i];
    rig->said_count = kept;
}

static void play(struct rig *rig, int member, int times)
{
    const struct command command = {COMMAND_POOL_PLAY, member};
    for (int i = 0; i < times; i++)
        clips_part.handle_command(rig->part, &rig->hop, &command, &rig->outbox);
}

/* One of a game's commands, for one of a few tags. */
static void handle(struct rig *rig, struct random *random)
{
    const double tag = random_below(random, 3), seconds = random_below(random, 3) * 0.4;
    const int member = random_below(random, 2);
    const struct command commands[] = {
        {.id = COMMAND_POOL_PLAY_AT, .member = member, .given = 4, .numbers = {1, 2, 3, tag}},
        {.id = COMMAND_CLIP_MOVE, .given = 5, .numbers = {tag, 3, 2, 1, seconds}},
        {.id = COMMAND_CLIP_STOP, .given = 2, .numbers = {tag, seconds}},
        {.id = COMMAND_POOL_STOP, .member = member, .given = 1, .numbers = {seconds}},
    };
    const struct command *command = &commands[random_below(random, COUNT_OF(commands))];
    clips_part.handle_command(rig->part, &rig->hop, command, &rig->outbox);
}

static const int alike[CLIPS] = {9600, 9600, 9600, 9600, 9600, 9600};
static const int unlike[CLIPS] = {1, 5, 200, 1500, 9000, LONGEST};

static void a_late_beat_joins_and_is_announced_at_once(void **state)
{
    (void)state;
    struct rig *rig = rig_new(1, BEAT, alike, RATE);
    run(rig, 20);
    const int64_t now = rig->hop.now + HOP, beat = now - 2400;
    beat_at(rig, beat);
    run(rig, 60);
    assert_int_equal(rig->last_clip_cue.frame, beat);
    assert_int_equal(rig->said_count, 2);
    assert_int_equal(rig->said[0].frame, now);
    assert_float_equal(rig->said[0].seconds, 0.15, 1e-6);
    assert_int_equal(rig->said[1].frame, beat + 9600);
    rig_free(rig);
}

static void a_withdrawn_beat_gives_back_its_voice_and_its_clip(void **state)
{
    (void)state;
    struct rig *rig = rig_new(1, BEAT, alike, RATE);
    set(rig, PARAM_POOL_PICKER, 2);
    set(rig, PARAM_POOL_GAP_MAX, 100);
    const int64_t beat = rig->hop.from + 7;
    beat_at(rig, beat);
    run(rig, 2);
    const char *file = rig->said[0].file;
    withdraw_from(rig, beat);
    beat_at(rig, rig->hop.from);
    run(rig, 1);
    assert_int_equal(rig->cancels, 1);
    assert_true(rig->said[rig->said_count - 1].start);
    assert_string_equal(rig->said[rig->said_count - 1].file, file);
    rig_free(rig);
}

static void a_clip_of_another_rate_keeps_its_pitch_and_length(void **state)
{
    (void)state;
    struct rig *rig = rig_new(1, MANUAL, alike, 2 * RATE);
    play(rig, 0, 1);
    run(rig, 40);
    assert_float_equal(rig->last_clip_cue.clip.speed, 2, 0);
    assert_float_equal(rig->said[0].seconds, 0.1, 1e-6);
    assert_int_equal(rig->said[1].frame - rig->said[0].frame, 4800);
    rig_free(rig);
}

static void set_at_random(struct rig *rig, struct random *random)
{
    const struct parameter *row;
    do
        row = &parameters[random_below(random, parameter_count)];
    while (row->scope != SCOPE_POOL || row->when != WHEN_LIVE);
    const float choices[] = {row->min, parameter_max(row), row->initial, row->initial,
                             roundf(random_between(random, row->min, parameter_max(row)))};
    const float number = choices[random_below(random, COUNT_OF(choices))];
    if (row->slot == PARAM_POOL_PITCH && !rig->may_retune)
        return;
    /* The coast needs a land. */
    if (row->slot != PARAM_POOL_ANCHOR)
        set(rig, row->slot + random_below(random, 2), MAX(number, row->min));
}

static void disturb(struct rig *rig, struct random *random)
{
    const int kind = random_below(random, 100), amount = random_below(random, LEAD);
    if (kind < 20)
        beat_at(rig, rig->hop.from + amount % HOP);
    else if (kind < 22)
        beat_at(rig, rig->hop.now - amount);
    else if (kind < 26)
        withdraw_from(rig, rig->hop.now + HOP + amount);
    else if (kind < 40)
        play(rig, amount % 2, kind == 39 ? amount : 1);
    else if (kind < 50)
        set_at_random(rig, random);
    else if (kind < 53)
        set(rig, PARAM_POOL_TRIGGER + amount % 2, (float)(amount % (MANUAL + 1)));
    else if (kind < 55)
        reload(rig, amount % CLIPS, amount % 5 > 0);
    else if (kind < 61)
        handle(rig, random);
}

/* An end with no start is that of a withdrawn clip. */
static void check_pairs(const struct rig *rig, int seed)
{
    static const struct said *open[EVENTS_MAX];
    static int changes[1 << 20];
    static bool closed[EVENTS_MAX];
    memset(open, 0, sizeof open);
    memset(changes, 0, sizeof changes);
    memset(closed, 0, sizeof closed);
    int unended = 0, sounding = 0;
    for (const struct said *said = rig->said; said < rig->said + rig->said_count; said++) {
        if (said->start)
            open[said->id] = said;
        const struct said *start = open[said->id];
        if (!start)
            continue;
        const int64_t frames = said->frame - start->frame;
        const double announced = start->seconds > 0 ? start->seconds : INFINITY;
        const double longest = (announced * RATE + 1) * (rig->may_retune ? 16 : 1);
        if (closed[said->id] || frames < 0 || (double)frames > longest)
            fail_msg("seed %d: clip %d ends twice or at the wrong time", seed, said->id);
        closed[said->id] = !said->start;
        unended += said->start ? 1 : -1;
        changes[said->frame] += said->start ? 1 : -1;
    }
    if (unended != 0 || rig->said_count < 20)
        fail_msg("seed %d: %d clips of %d messages never end", seed, unended, rig->said_count);
    /* A clip that joins late can take over only from the first undecided frame, a lead later. */
    for (int frame = 0; frame < COUNT_OF(changes); frame++)
        if ((sounding += changes[frame]) > VOICES_MAX + 2)
            fail_msg("seed %d: %d clips at once", seed, sounding);
}

static void every_start_has_one_end_whatever_happens(void **state)
{
    (void)state;
    for (int seed = 1; seed <= 40; seed++) {
        struct rig *rig = rig_new(seed, seed % 2 ? BEAT : BED, unlike, RATE);
        struct random random = random_stream(seed, "test");
        rig->may_retune = seed % 3 == 0;
        rig->second_generator = seed % 5 < 2 ? POOL_GENERATOR_RAIN : POOL_GENERATOR_NONE;
        set(rig, PARAM_POOL_VOICES, seed % 4 ? 3 : VOICES_MAX);
        set(rig, PARAM_POOL_VOICES + 1, seed % 4 ? 1 : VOICES_MAX);
        run(rig, 20);
        for (int hop_index = 0; hop_index < 1500 && rig->said_count < EVENTS_MAX / 2; hop_index++) {
            disturb(rig, &random);
            run(rig, 1);
        }
        set(rig, PARAM_POOL_MUTE, 1);
        set(rig, PARAM_POOL_MUTE + 1, 1);
        run(rig, 2 * HOPS_PER_SECOND);
        check_pairs(rig, seed);
        rig_free(rig);
    }
}

static struct archive *garble(const struct archive *saved, struct random *random)
{
    static const double numbers[] = {-1e300, -1e12, -1, 0, 0.5, 1, 255, 7e4, 1e12, 1e300};
    struct archive *archive = archive_new();
    for (struct record record = {saved}; record_next(&record, NULL);) {
        if (random_below(random, 12) == 0)
            continue;
        archive_begin(archive, record.key);
        while (record_has_more(&record)) {
            const bool changed = random_below(random, 4) == 0;
            const int pick = random_below(random, COUNT_OF(numbers));
            if (record_at_text(&record)) {
                const char *text = record_text(&record);
                archive_put_text(archive, changed && *text != 'a' ? pick % 2 ? "3" : "gone" : text);
            } else {
                const double number = record_number(&record, -INFINITY, INFINITY, 0);
                archive_put_number(archive, changed ? numbers[pick] : number);
            }
        }
    }
    return archive;
}

static void load_garbled(struct rig *rig, struct random *random)
{
    struct archive *saved = archive_new();
    archive_set_time(saved, rig->hop.now, RATE);
    clips_part.save(rig->part, &rig->hop, saved);
    struct archive *garbled = garble(saved, random);
    archive_set_time(garbled, rig->hop.now, RATE);
    clips_part.load(rig->part, &rig->hop, garbled, &rig->outbox);
    archive_free(saved);
    archive_free(garbled);
}

static void a_pool_plays_on_from_a_state_of_any_numbers(void **state)
{
    (void)state;
    for (int seed = 1; seed <= 60; seed++) {
        struct rig *rig = rig_new(seed, seed % 2 ? FREE : BED, alike, RATE);
        struct random random = random_stream(seed, "test");
        run(rig, 200 + seed);
        load_garbled(rig, &random);
        play(rig, 0, 1);               /* The state may say that the pool was stopped. */
        run(rig, 4 * HOPS_PER_SECOND); /* longer than a clip at the lowest pitch */
        const int before = rig->said_count;
        run(rig, HOPS_PER_SECOND);
        if (rig->said_count < before + 2)
            fail_msg("seed %d: the pool has fallen silent", seed);
        rig_free(rig);
    }
}

/* `collect` checks that every cue stays within its clip. */
static void loops_and_slices_stay_in_their_clips_whatever_a_state_holds(void **state)
{
    (void)state;
    for (int seed = 1; seed <= 120; seed++) {
        struct rig *rig = rig_new(seed, seed % 2 ? FREE : BED, unlike, RATE);
        struct random random = random_stream(seed, "test");
        rig->may_retune = true;
        rig->second_generator = POOL_GENERATOR_RAIN;
        set(rig, PARAM_POOL_TRIGGER + 1, seed % 3 ? BED : FREE);
        set(rig, PARAM_POOL_LOOP, seed % 4 < 2 ? 1 : 0);
        set(rig, PARAM_POOL_SLICE, seed % 8 < 4 ? 0.1f : 0);
        reload(rig, seed % 5 ? 0 : CLIPS - 1, true);
        run(rig, 200 + seed);
        load_garbled(rig, &random);
        run(rig, HOPS_PER_SECOND);
        rig_free(rig);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_late_beat_joins_and_is_announced_at_once),
        cmocka_unit_test(a_withdrawn_beat_gives_back_its_voice_and_its_clip),
        cmocka_unit_test(a_clip_of_another_rate_keeps_its_pitch_and_length),
        cmocka_unit_test(every_start_has_one_end_whatever_happens),
        cmocka_unit_test(a_pool_plays_on_from_a_state_of_any_numbers),
        cmocka_unit_test(loops_and_slices_stay_in_their_clips_whatever_a_state_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
