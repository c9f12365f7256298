/* When spheres are spawned and how many, and the search for a free path for each. */
#include <string.h>

#include "engine/spawns/placement.h"
#include "engine/spawns/spheres.h"

enum {
    /* Paths tried for one sphere. The last of them may use a recent birthplace. */
    TRIES_MAX = 48,
    FUSSY_TRIES = 32,
    /* After so many spheres in a row find no room, the box is full and the rest are not tried. */
    FAILURES_MAX = 16,
    /* In the units of broad phase.effort. A hop's worth is a few milliseconds. */
    EFFORT_OF_DRAW = 5,
    EFFORT_PER_HOP = 150000,
};

_Static_assert(SPAWN_FOLLOW_BUILD - SPAWN_FOLLOW_LEVEL == SIGNAL_BUILD,
               "the choices from `level` on are the signals");

struct spawns {
    struct spheres spheres;
    struct birthplaces birthplaces;
    uint32_t seed;
    struct random random; /* one count for each sphere tried, which draws from its own branch */
    int backlog;          /* spheres of bursts that are still to be tried */
    int hits_to_skip;     /* before the next round of /spawn/every begins */
    float count_owed;     /* the fraction of a sphere that following the music has left over */
    /* The latest beat, from which later ones are predicted; `beat_frames` is 0 when there is none.
     */
    int64_t last_beat_frame;
    double beat_frames;
};

static float followed_level(const struct hop *hop)
{
    const int follow = settings_integer(hop->settings, PARAM_SPAWN_FOLLOW);
    if (follow == SPAWN_FOLLOW_ENERGY)
        return hop->heard.energy;
    return heard_signal(&hop->heard, follow - SPAWN_FOLLOW_LEVEL);
}

/* From a birth to the beat on which it should arrive, counted from the nearest beat. */
static double flight_frames(const struct spawns *spawns, const struct hop *hop, int64_t frame)
{
    const int beats = settings_integer(hop->settings, PARAM_SPAWN_APPROACH_BEATS);
    const double beat_frames = spawns->beat_frames;
    if (beat_frames > 0)
        return beats * beat_frames -
               remainder((double)(frame - spawns->last_beat_frame), beat_frames);
    const float bpm =
        hop->beats.bpm > 0 ? hop->beats.bpm : settings_number(hop->settings, PARAM_CLOCK_BPM);
    return beats * 60.0 * hop->rate_hz / bpm;
}

/* Spheres are the picture's accent, so they wear the 60/30/10 rule upside down. */
static const float *draw_colour(const struct hop *hop, struct random *random)
{
    const int tenth = random_below(random, 10);
    if (tenth < 6)
        return hop->accent_colour;
    return tenth < 9 ? hop->secondary_colour : hop->main_colour;
}

/* The radius stays the same through all the tries, so a crowded box does not favour small ones
 * more than it must. */
static bool find_path(struct spawns *spawns, const struct hop *hop,
                      const struct placement *placement, struct sphere *sphere)
{
    struct broad_phase *broad_phase = &spawns->spheres.broad_phase;
    struct random random = random_branch(&spawns->random, spawns->random.count++);
    const float size = lerp(random_bell(&random, 0, 1), followed_level(hop),
                            settings_number(hop->settings, PARAM_SPAWN_FOLLOW_SIZE));
    const struct range radius_m = placement->radius_m;
    sphere->radius_m = MIN(lerp(radius_m.low, radius_m.high, size), radius_m.high);
    memcpy(sphere->colour, draw_colour(hop, &random), sizeof sphere->colour);

    for (int tries = 0; tries < TRIES_MAX; tries++) {
        broad_phase->effort += EFFORT_OF_DRAW;
        if (!placement_draw(placement, &spawns->birthplaces, &random, sphere))
            continue;
        if (tries < FUSSY_TRIES &&
            placement_is_recent(placement, &spawns->birthplaces, sphere->place))
            continue;
        if (broad_phase_has_room(broad_phase, sphere, placement->gap_m))
            return true;
    }
    return false;
}

static void list_birth(struct births *births, const struct sphere *sphere)
{
    if (births->count == BIRTHS_PER_HOP_MAX)
        return;
    struct birth *birth = &births->list[births->count++];
    *birth = (struct birth){
        .frame = sphere->birth_frame, .end_frame = sphere->end_frame, .on_beat = sphere->on_beat};
    memcpy(birth->place, sphere->place, sizeof birth->place);
    memcpy(birth->velocity, sphere->velocity, sizeof birth->velocity);
}

static void count_skipped(struct outbox *outbox, int count)
{
    atomic_fetch_add_explicit(&outbox->engine_stats->spawns_skipped, count, memory_order_relaxed);
}

/* Spawns or skips that many, and returns how many of them the hop had no time for. */
static int spawn(struct spawns *spawns, struct hop *hop, int count, int64_t frame, bool on_beat,
                 struct outbox *outbox)
{
    struct broad_phase *broad_phase = &spawns->spheres.broad_phase;
    struct placement placement = placement_read(hop->settings, hop->rate_hz);
    if (settings_integer(hop->settings, PARAM_SPAWN_MOTION) == SPAWN_MOTION_APPROACH)
        placement.flight_frames = flight_frames(spawns, hop, frame);
    broad_phase_focus(broad_phase, &placement.box);

    for (int failures = 0; count > 0 && broad_phase->effort < EFFORT_PER_HOP; count--) {
        if (broad_phase->count == SPHERES_MAX || failures == FAILURES_MAX) {
            count_skipped(outbox, count);
            return 0;
        }
        struct sphere sphere = {.birth_frame = frame, .on_beat = on_beat};
        if (find_path(spawns, hop, &placement, &sphere)) {
            spheres_add(&spawns->spheres, &sphere, outbox);
            list_birth(&hop->births, &sphere);
            birthplaces_note(&spawns->birthplaces, sphere.place, sphere.radius_m);
            failures = 0;
        } else {
            count_skipped(outbox, 1);
            failures++;
        }
    }
    return count;
}

/* A trigger's spheres are born on time or not at all. */
static void fire(struct spawns *spawns, struct hop *hop, int64_t frame, bool on_beat,
                 struct outbox *outbox)
{
    const float share =
        lerp(1, followed_level(hop), settings_number(hop->settings, PARAM_SPAWN_FOLLOW_COUNT));
    const double owed =
        spawns->count_owed + (double)share * settings_integer(hop->settings, PARAM_SPAWN_COUNT);
    const int count = (int)owed;
    spawns->count_owed = MIN((float)(owed - count), 0.999f);
    if (count > 0)
        count_skipped(outbox, spawn(spawns, hop, count, frame, on_beat, outbox));
}

/* Whether the trigger with that number passes `every` and `offset`. */
static bool turn_counts(const struct hop *hop, int64_t number)
{
    const int every = settings_integer(hop->settings, PARAM_SPAWN_EVERY);
    return (number - settings_integer(hop->settings, PARAM_SPAWN_OFFSET)) % every == 0;
}

static bool beat_counts(const struct hop *hop, const struct beat *beat, int trigger)
{
    return (trigger == SPAWN_TRIGGER_BEAT && turn_counts(hop, beat->number)) ||
           (trigger == SPAWN_TRIGGER_BAR && beat->in_bar == 1 && turn_counts(hop, beat->bar));
}

static bool is_heard(const struct heard *heard, enum SPAWN_TRIGGER trigger)
{
    switch (trigger) {
    case SPAWN_TRIGGER_ONSET:
        return heard->hits[HIT_ONSET] > 0;
    case SPAWN_TRIGGER_KICK:
        return heard->hits[HIT_KICK] > 0;
    case SPAWN_TRIGGER_SNARE:
        return heard->hits[HIT_SNARE] > 0;
    case SPAWN_TRIGGER_HAT:
        return heard->hits[HIT_HAT] > 0;
    case SPAWN_TRIGGER_DROP:
        return heard->hits[HIT_DROP] > 0;
    case SPAWN_TRIGGER_SECTION:
        return heard->hits[HIT_SECTION] > 0 || heard->hits[HIT_DROP] > 0;
    case SPAWN_TRIGGER_TRACK:
        return heard->hits[HIT_TRACK] > 0;
    default:
        return false;
    }
}

static void follow_triggers(struct spawns *spawns, struct hop *hop, struct outbox *outbox)
{
    const int trigger = settings_integer(hop->settings, PARAM_SPAWN_TRIGGER);
    const int every = settings_integer(hop->settings, PARAM_SPAWN_EVERY);
    if (!hop->beats.running || hop->beats.withdrawn)
        spawns->beat_frames = 0;
    for (int i = 0; i < hop->beats.count; i++) {
        const struct beat *beat = &hop->beats.list[i];
        spawns->last_beat_frame = beat->frame;
        spawns->beat_frames = beat->beat_frames;
        if (beat_counts(hop, beat, trigger))
            fire(spawns, hop, MAX(beat->frame, hop->now), true, outbox);
    }
    /* A beat that a drop has made the first is owed its spheres. */
    const struct restart *restart = &hop->beats.restart;
    if ((trigger == SPAWN_TRIGGER_BEAT || trigger == SPAWN_TRIGGER_BAR) &&
        restart->kind == RESTART_BEHIND && turn_counts(hop, 0) &&
        !beat_counts(hop, &restart->former, trigger))
        fire(spawns, hop, hop->from, false, outbox);
    if (is_heard(&hop->heard, trigger)) {
        const int to_skip = MIN(spawns->hits_to_skip, every - 1);
        spawns->hits_to_skip = (to_skip > 0 ? to_skip : every) - 1;
        if (turn_counts(hop, every - to_skip))
            fire(spawns, hop, hop->from, false, outbox);
    }
}

static void reseed(struct spawns *spawns, uint32_t seed)
{
    spawns->seed = seed;
    spawns->random = random_stream(seed, "spawns");
}

static bool create(void *self, struct hop *hop)
{
    struct spawns *spawns = self;
    broad_phase_init(&spawns->spheres.broad_phase, hop->rate_hz);
    reseed(spawns, settings_seed(hop->settings, PARAM_SEED_SPAWNS));
    return true;
}

static void refresh(void *self, struct hop *hop, struct outbox *outbox)
{
    (void)outbox;
    struct spawns *spawns = self;
    const uint32_t seed = settings_seed(hop->settings, PARAM_SEED_SPAWNS);
    if (seed != spawns->seed)
        reseed(spawns, seed);
}

static void handle_command(void *self, struct hop *hop, const struct command *command,
                           struct outbox *outbox)
{
    struct spawns *spawns = self;
    if (command->id == COMMAND_SPAWN_BURST) {
        const int wanted = spawns->backlog + (int)command->numbers[0];
        spawns->backlog = MIN(wanted, SPHERES_MAX);
        count_skipped(outbox, wanted - spawns->backlog);
    } else if (command->id == COMMAND_SPAWN_CLEAR) {
        spawns->backlog = 0;
        spheres_end_all(&spawns->spheres, hop->now);
    } else if (command->id == COMMAND_SPAWN_REMOVE) {
        const int id = (int)command->numbers[0];
        if (!spheres_hit(&spawns->spheres, id, hop->now))
            outbox_refuse(outbox, hop->now, command,
                          "sphere %d is not alive; use an id from /spawn/new before its /spawn/end",
                          id);
    }
}

static void step(void *self, struct hop *hop, struct outbox *outbox)
{
    struct spawns *spawns = self;
    struct broad_phase *broad_phase = &spawns->spheres.broad_phase;
    hop->births.count = 0;
    broad_phase->effort = 0;
    if (hop->beats.withdrawn)
        spheres_withdraw(&spawns->spheres, hop->beats.withdrawn_from);
    spheres_retire(&spawns->spheres, hop, outbox);
    spheres_follow_blackout(&spawns->spheres, hop, outbox);
    follow_triggers(spawns, hop, outbox);
    if (spawns->backlog > 0)
        spawns->backlog = spawn(spawns, hop, spawns->backlog, hop->from, false, outbox);
    atomic_store_explicit(&outbox->engine_stats->spheres_alive, broad_phase->count,
                          memory_order_relaxed);
}

static void stream(void *self, const struct hop *hop, int64_t frame, struct outbox *outbox)
{
    (void)hop;
    const struct spawns *spawns = self;
    spheres_stream(&spawns->spheres, frame, outbox);
}

static void save(const void *self, const struct hop *hop, struct archive *archive)
{
    const struct spawns *spawns = self;
    archive_begin(archive, "spawns");
    archive_put_random(archive, &spawns->random);
    archive_put_number(archive, spawns->backlog);
    archive_put_number(archive, spawns->hits_to_skip);
    archive_put_number(archive, spawns->count_owed);
    archive_put_frame(archive, spawns->beat_frames > 0 ? spawns->last_beat_frame : hop->now);
    archive_put_number(archive, spawns->beat_frames);

    archive_begin(archive, "birthplaces");
    archive_put_number(archive, spawns->birthplaces.last_radius_m);
    for (int age = spawns->birthplaces.count - 1; age >= 0; age--)
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            archive_put_number(archive, birthplaces_ago(&spawns->birthplaces, age)[axis]);
    spheres_save(&spawns->spheres, archive);
}

static void load_birthplaces(struct birthplaces *birthplaces, const struct archive *archive)
{
    struct record record = {archive};
    record_next(&record, "birthplaces");
    const float radius_m = (float)record_number(&record, 0, SPHERE_METRES_MAX, 0);
    *birthplaces = (struct birthplaces){0};
    while (record_has_more(&record)) {
        float place[AXIS_COUNT];
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            place[axis] = (float)record_number(&record, -SPHERE_METRES_MAX, SPHERE_METRES_MAX, 0);
        birthplaces_note(birthplaces, place, radius_m);
    }
}

static void load(void *self, struct hop *hop, const struct archive *archive, struct outbox *outbox)
{
    struct spawns *spawns = self;
    struct record record = {archive};
    record_next(&record, "spawns");
    record_random(&record, &spawns->random);
    spawns->backlog = (int)record_number(&record, 0, SPHERES_MAX, 0);
    spawns->hits_to_skip = (int)record_number(&record, 0, COUNTER_WRAP, 0);
    spawns->count_owed = (float)record_number(&record, 0, 1, 0);
    spawns->last_beat_frame = record_frame(&record);
    const double beat_frames = record_number(&record, 0, INT32_MAX, 0) * record_rate_ratio(&record);
    const bool is_a_tempo = beat_frames >= hop->hop_frames && beat_frames <= 60.0 * hop->rate_hz;
    spawns->beat_frames = is_a_tempo ? beat_frames : 0;
    load_birthplaces(&spawns->birthplaces, archive);

    const struct placement placement = placement_read(hop->settings, hop->rate_hz);
    broad_phase_focus(&spawns->spheres.broad_phase, &placement.box);
    spheres_load(&spawns->spheres, hop, archive, outbox);
}

const struct part spawns_part = {.bytes = sizeof(struct spawns),
                                 .create = create,
                                 .refresh_on = {"/seed"},
                                 .refresh = refresh,
                                 .handle_command = handle_command,
                                 .step = step,
                                 .stream = stream,
                                 .save = save,
                                 .load = load};
