/* No two spheres ever touch. The oracle knows only what a client does: the messages, with their
 * times rounded as in a log. It compares every pair, by a formula of its own. */
#include "support/unit.h"
#include "support/world_rig.h"

struct seen {
    int id;
    bool on_beat;
    int64_t frame;
    double born_s, promised_s, place[3], velocity[3], radius;
    double gap; /* that it owes to those seen before it */
    int64_t order;
};

struct oracle {
    uint32_t seed;
    struct rig *rig;
    int count, most;
    int64_t births, moving;
    double least_spare_m;
    bool loading; /* the spheres that come were made under other settings */
    struct seen living[2 * SPHERES_MAX];
};

#define REQUIRE(oracle, condition)                                                     \
    do {                                                                               \
        if (!(condition))                                                              \
            fail_msg("seed %u, birth %ld: %s", (oracle)->seed, (long)(oracle)->births, \
                     #condition);                                                      \
    } while (0)

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Seen from one sphere, the other travels a line segment. This is its squared distance. */
static double closest_squared(const struct seen *a, const struct seen *b, double from_s,
                              double to_s)
{
    double p[3], q[3], along[3];
    for (int i = 0; i < 3; i++) {
        p[i] = a->place[i] + a->velocity[i] * (from_s - a->born_s) - b->place[i] -
               b->velocity[i] * (from_s - b->born_s);
        along[i] = (a->velocity[i] - b->velocity[i]) * (to_s - from_s);
        q[i] = p[i] + along[i];
    }
    if (dot(p, along) >= 0)
        return dot(p, p);
    if (dot(q, along) <= 0)
        return dot(q, q);
    const double cross[3] = {p[1] * q[2] - p[2] * q[1], p[2] * q[0] - p[0] * q[2],
                             p[0] * q[1] - p[1] * q[0]};
    return dot(cross, cross) / dot(along, along);
}

static double logged_seconds(const struct oracle *oracle, int64_t frame)
{
    return round((double)frame * 1e6 / oracle->rig->hop.rate_hz) / 1e6;
}

static void require_inside_box(const struct oracle *oracle, const struct seen *sphere)
{
    static const int centres[] = {PARAM_SPAWN_BOX_X, PARAM_SPAWN_BOX_Y, PARAM_SPAWN_BOX_Z};
    static const int sizes[] = {PARAM_SPAWN_BOX_WIDTH, PARAM_SPAWN_BOX_HEIGHT,
                                PARAM_SPAWN_BOX_DEPTH};
    const float *numbers = oracle->rig->settings.numbers;
    for (int i = 0; i < 3; i++) {
        const double half = numbers[sizes[i]] / 2 + 1e-3, centre = numbers[centres[i]];
        const double end = sphere->place[i] + sphere->velocity[i] * sphere->promised_s;
        const bool flies_on_to_the_plane =
            i == 2 && numbers[PARAM_SPAWN_MOTION] > 0 && fabs(centre) > half - 1e-3;
        REQUIRE(oracle, fabs(sphere->place[i] - centre) <= half);
        REQUIRE(oracle, flies_on_to_the_plane || fabs(end - centre) <= half);
    }
}

static void see_birth(struct oracle *oracle, const struct event *event)
{
    const float *n = event->numbers;
    const struct seen sphere = {
        .id = (int)n[0],
        .on_beat = event->timing == TIMING_ON_BEAT,
        .frame = event->frame,
        .born_s = logged_seconds(oracle, event->frame),
        .promised_s = n[8],
        .place = {n[1], n[2], n[3]},
        .radius = n[4],
        .velocity = {n[5], n[6], n[7]},
        .gap = oracle->loading ? 0 : oracle->rig->settings.numbers[PARAM_SPAWN_GAP],
        .order = oracle->births++};
    REQUIRE(oracle, sphere.id > 0 && sphere.id < COUNTER_WRAP && sphere.promised_s > 0);
    if (!oracle->loading)
        require_inside_box(oracle, &sphere);
    oracle->moving += dot(sphere.velocity, sphere.velocity) > 0;
    oracle->living[oracle->count++] = sphere;
    oracle->most = MAX(oracle->most, oracle->count);
    REQUIRE(oracle, oracle->count <= SPHERES_MAX);
}

/* Only now is it known how long the sphere shared with each of the others. */
static void see_end(struct oracle *oracle, const struct event *event)
{
    int index = 0;
    while (index < oracle->count && oracle->living[index].id != (int)event->numbers[0])
        index++;
    REQUIRE(oracle, index < oracle->count);
    const struct seen ended = oracle->living[index];
    oracle->living[index] = oracle->living[--oracle->count];
    const double end_s = logged_seconds(oracle, event->frame);
    REQUIRE(oracle, end_s >= ended.born_s && end_s <= ended.born_s + ended.promised_s + 1e-3);

    for (const struct seen *other = oracle->living; other < oracle->living + oracle->count;
         other++) {
        const double from_s = MAX(ended.born_s, other->born_s);
        const double to_s = MIN(end_s, other->born_s + other->promised_s);
        if (to_s <= from_s)
            continue;
        const double least =
            ended.radius + other->radius + (other->order > ended.order ? other->gap : ended.gap);
        const double squared = closest_squared(&ended, other, from_s, to_s);
        REQUIRE(oracle, other->id != ended.id && squared >= least * least);
        if (squared < (least + 1) * (least + 1))
            oracle->least_spare_m = MIN(oracle->least_spare_m, sqrt(squared) - least);
    }
}

static void watch(struct oracle *oracle)
{
    for (struct event event; ring_pop(oracle->rig->outbox.events, &event);) {
        if (event.kind == EVENT_MESSAGE && event.sent == SENT_SPAWN_NEW)
            see_birth(oracle, &event);
        else if (event.kind == EVENT_MESSAGE && event.sent == SENT_SPAWN_END)
            see_end(oracle, &event);
        for (int i = oracle->count - 1; event.kind == EVENT_WITHDRAW && i >= 0; i--)
            if (oracle->living[i].on_beat && oracle->living[i].frame >= event.frame)
                oracle->living[i] = oracle->living[--oracle->count];
    }
}

static void hop_index(struct oracle *oracle)
{
    rig_hop(oracle->rig);
    watch(oracle);
}

static struct oracle *oracle_new(uint32_t seed, int rate_hz)
{
    const int64_t a_year_of_frames = (int64_t)rate_hz * 86400 * 365;
    struct oracle *oracle = calloc(1, sizeof *oracle);
    assert_non_null(oracle);
    oracle->seed = seed;
    oracle->rig = rig_new(seed, rate_hz, seed % 2 ? 0 : a_year_of_frames);
    oracle->least_spare_m = 1;
    return oracle;
}

/* Every sphere that was announced must be ended, too. */
static void oracle_finish(struct oracle *oracle)
{
    rig_set(oracle->rig, PARAM_SPAWN_COUNT, 0);
    rig_handle_command(oracle->rig, COMMAND_SPAWN_CLEAR, 0);
    for (int i = 0; i < RIG_LEAD_HOPS + 3; i++)
        hop_index(oracle);
    REQUIRE(oracle, oracle->count == 0 && oracle->rig->engine_stats.spheres_alive == 0);
    REQUIRE(oracle, ring_drops(oracle->rig->outbox.events) == 0);
    rig_free(oracle->rig);
    free(oracle);
}

static void draw_busy_settings(struct rig *rig, struct random *random)
{
    static const struct {
        int slot;
        float low, high;
    } ranges[] = {
        {PARAM_SPAWN_RADIUS_MIN, 0.05f, 1},   {PARAM_SPAWN_RADIUS_MAX, 0.2f, 2.5f},
        {PARAM_SPAWN_SPEED_MIN, 0.1f, 20},    {PARAM_SPAWN_SPEED_MAX, 1, 200},
        {PARAM_SPAWN_LIFETIME, 0.02f, 0.12f}, {PARAM_SPAWN_GAP, -0.2f, 0.6f},
        {PARAM_SPAWN_BOX_WIDTH, 15, 50},      {PARAM_SPAWN_BOX_HEIGHT, 8, 30},
        {PARAM_SPAWN_BOX_DEPTH, 15, 50},      {PARAM_SPAWN_BOX_X, -10, 10},
        {PARAM_SPAWN_DISTRIBUTION, -1, 4.4f}, {PARAM_SPAWN_COUNT, 0, 64},
    };
    const int which = random_below(random, COUNT_OF(ranges));
    rig_set(rig, ranges[which].slot, random_between(random, ranges[which].low, ranges[which].high));
}

static void a_million_moving_spawns_never_touch(void **state)
{
    (void)state;
    struct oracle *oracle = oracle_new(1, 44100);
    struct random random = random_stream(1, "test");
    rig_set(oracle->rig, PARAM_SPAWN_LIFETIME, 0.1f);
    rig_start_beats(oracle->rig, 397);
    for (int hops = 0; oracle->moving < 1000000; hops++) {
        REQUIRE(oracle, hops < 400000);
        draw_busy_settings(oracle->rig, &random);
        rig_handle_command(oracle->rig, COMMAND_SPAWN_BURST, random_below(&random, 12));
        hop_index(oracle);
    }
    REQUIRE(oracle, oracle->least_spare_m < 0.003); /* the rule is exact, not just cautious */
    oracle_finish(oracle);
}

static void the_crowd_fills_to_its_limit_and_counts_the_rest(void **state)
{
    (void)state;
    struct oracle *oracle = oracle_new(2, 48000);
    struct rig *rig = oracle->rig;
    rig_set(rig, PARAM_SPAWN_RADIUS_MAX, 0.6f);
    rig_set(rig, PARAM_SPAWN_LIFETIME, 0.5f);
    const int hops = 250, burst = 100;
    for (int i = 0; i < hops; i++) {
        rig_set(rig, PARAM_SPAWN_BOX_X, (float)i / 10);
        rig_handle_command(rig, COMMAND_SPAWN_BURST, burst);
        hop_index(oracle);
    }
    assert_int_equal(oracle->most, SPHERES_MAX);
    assert_int_equal(oracle->births + rig->engine_stats.spawns_skipped, hops * burst);
    oracle_finish(oracle);
}

static void do_anything(struct oracle *oracle, struct random *random, struct archive **saved)
{
    struct rig *rig = oracle->rig;
    const int deed = random_below(random, 200);
    if (deed < 60) {
        rig_set_anything(rig, random, "/spawn/");
    } else if (deed < 100) {
        rig_handle_command(rig, COMMAND_SPAWN_BURST, random_below(random, 20));
    } else if (deed < 140 && oracle->count > 0) {
        rig_handle_command(rig, COMMAND_SPAWN_REMOVE,
                           oracle->living[random_below(random, oracle->count)].id);
    } else if (deed < 150) {
        rig->withdraw = true;
        rig_start_beats(rig, random_between(random, 20, 400));
        rig->next_beat_frame -= random_below(random, 3000); /* as when a DAW has just started */
    } else if (deed == 150) {
        rig_handle_command(rig, COMMAND_SPAWN_CLEAR, 0);
    } else if (deed == 151) {
        archive_free(*saved);
        *saved = rig_save(rig);
    } else if (deed == 152 && *saved) {
        rig_load(rig, *saved);
        oracle->loading = true;
        watch(oracle);
        oracle->loading = false;
    }
}

static void no_setting_or_command_makes_spheres_touch(void **state)
{
    (void)state;
    static const int rates_hz[] = {8000, 44100, 192000};
    int64_t births = 0;
    for (uint32_t seed = 0; seed < 60; seed++) {
        struct oracle *oracle = oracle_new(seed, rates_hz[seed % COUNT_OF(rates_hz)]);
        struct random random = random_stream(seed, "test");
        struct archive *saved = NULL;
        for (int i = 0; i < 700; i++) {
            do_anything(oracle, &random, &saved);
            oracle->rig->hop.heard.energy = random_unit(&random);
            oracle->rig->hop.heard.hits[HIT_KICK] = (float)(i % 20 == 0);
            hop_index(oracle);
        }
        births += oracle->births;
        archive_free(saved);
        oracle_finish(oracle);
    }
    assert_true(births > 20000);
}

static void put_record(struct archive *archive, const char *key, const double *numbers, int count)
{
    archive_begin(archive, key);
    for (int i = 0; i < count; i++)
        archive_put_number(archive, numbers[i]);
}

/* The second saved sphere has been edited to lie within the first. */
static void ids_wrap_round_those_that_still_live(void **state)
{
    (void)state;
    struct oracle *oracle = oracle_new(3, 48000);
    struct archive *archive = archive_new();
    assert_non_null(archive);
    archive_set_time(archive, 0, 48000);
    put_record(archive, "spheres", (double[]){COUNTER_WRAP - 3}, 1);
    put_record(archive, "sphere", (double[]){2, 0, 0, 480000, 0, 0, 20, 1}, 8);
    put_record(archive, "sphere", (double[]){9, 1, 0, 480000, 0, 1, 20, 1}, 8);
    rig_load(oracle->rig, archive);
    oracle->loading = true;
    watch(oracle);
    oracle->loading = false;
    assert_int_equal(oracle->count, 1);
    rig_handle_command(oracle->rig, COMMAND_SPAWN_BURST, 8);
    hop_index(oracle);
    assert_int_equal(oracle->count, 9);
    assert_int_equal(oracle->living[2].id, COUNTER_WRAP - 1);
    assert_in_range(oracle->living[3].id, 3, SPHERES_MAX);
    archive_free(archive);
    oracle_finish(oracle);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_million_moving_spawns_never_touch),
        cmocka_unit_test(the_crowd_fills_to_its_limit_and_counts_the_rest),
        cmocka_unit_test(no_setting_or_command_makes_spheres_touch),
        cmocka_unit_test(ids_wrap_round_those_that_still_live),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
