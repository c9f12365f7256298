/* The day, layers, palettes and spawns together, under ears and a clock that the test plays. */
#include "support/unit.h"
#include "support/world_rig.h"

enum { RATE_HZ = 48000, HOPS_PER_BAR = 2 * HOPS_PER_SECOND /* at 120 BPM */ };

/* Runs some hops, and returns how often the layer changed. */
static int run(struct rig *rig, int hops, struct event *last_change)
{
    int changes = 0;
    for (int i = 0; i < hops; i++) {
        rig_hop(rig);
        for (struct event event; ring_pop(rig->outbox.events, &event);)
            if (event.kind == EVENT_MESSAGE && event.sent == SENT_LAYER_CHANGE) {
                *last_change = event;
                changes++;
            }
    }
    return changes;
}

static struct rig *rig_by_energy(void)
{
    struct rig *rig = rig_new(1, RATE_HZ, 0);
    rig_set(rig, PARAM_LAYER_SOURCE, 0);
    rig_set(rig, PARAM_HEIGHT_PULSE, 0);
    for (int i = 0; i < HOPS_PER_SECOND; i++)
        rig_hop(rig);
    return rig;
}

static void hear(struct rig *rig, float energy)
{
    rig->hop.heard.active = true;
    rig->hop.heard.energy = energy;
}

static void wavering_energy_does_not_flap_the_layer(void **state)
{
    (void)state;
    struct rig *rig = rig_by_energy();
    const float top = rig->settings.numbers[PARAM_LAYER_ENERGY_MAX];
    const float hysteresis = rig->settings.numbers[PARAM_LAYER_HYSTERESIS];
    struct event change = {0};
    int changes = 0;
    for (int i = 0; i < 100; i++) {
        hear(rig, top + (i % 2 ? -0.9f : 0.1f) * hysteresis);
        changes += run(rig, 10, &change);
    }
    assert_int_equal(changes, 1);
    assert_int_equal(rig->hop.relief.layer, 3);

    hear(rig, top - 1.1f * hysteresis);
    assert_int_equal(run(rig, 1, &change), 1); /* with no beats, at once */
    assert_true(change.numbers[0] == 2 && change.frame == rig->hop.now);
    rig_free(rig);
}

static void a_change_waits_for_its_bar_line_and_can_be_withdrawn(void **state)
{
    (void)state;
    struct rig *rig = rig_by_energy();
    struct event change = {0};
    rig_set(rig, PARAM_PALETTE_RENEWAL, 1);
    rig_set(rig, PARAM_PALETTE_BARS, 1);
    rig_start_beats(rig, 120);
    const int64_t first_bar = rig->next_beat_frame;
    run(rig, 5, &change);
    hear(rig, 1);
    assert_int_equal(run(rig, HOPS_PER_BAR, &change), 1);
    assert_true(change.frame == first_bar + 2 * RATE_HZ && change.timing == TIMING_ON_BEAT);
    assert_true(rig->hop.relief.layer == 3 && rig->hop.relief.height == 0);

    rig->withdraw = true;
    assert_int_equal(run(rig, HOPS_PER_BAR - 10, &change), 0);
    assert_true(rig->hop.relief.layer == 0 && rig->hop.relief.height == 0);
    assert_int_equal(settings_integer(&rig->settings, PARAM_PALETTE_NUMBER), 0);

    assert_int_equal(run(rig, 40, &change), 1);
    assert_true(change.frame == first_bar + 4 * RATE_HZ && rig->hop.relief.height > 0);
    assert_int_equal(settings_integer(&rig->settings, PARAM_PALETTE_NUMBER), 1);
    rig_free(rig);
}

static void a_drop_brings_the_top_layer_for_a_while(void **state)
{
    (void)state;
    struct rig *rig = rig_by_energy();
    struct event change;
    hear(rig, 0.3f);
    rig->hop.heard.hits[HIT_DROP] = 1;
    rig_hop(rig);
    rig->hop.heard.hits[HIT_DROP] = 0;
    run(rig, 7 * HOPS_PER_SECOND, &change);
    assert_int_equal(rig->hop.relief.layer, 3);
    run(rig, 2 * HOPS_PER_SECOND, &change);
    assert_int_equal(rig->hop.relief.layer, 1);
    rig_free(rig);
}

static void a_drop_renews_the_palette_if_asked(void **state)
{
    (void)state;
    struct rig *rig = rig_new(1, RATE_HZ, 0);
    rig->hop.heard.hits[HIT_DROP] = 1;
    rig_hop(rig);
    assert_int_equal(settings_integer(&rig->settings, PARAM_PALETTE_NUMBER), 0);
    rig_set(rig, PARAM_PALETTE_RENEWAL, 2);
    rig_hop(rig);
    assert_int_equal(settings_integer(&rig->settings, PARAM_PALETTE_NUMBER), 1);
    rig_free(rig);
}

static void the_wall_clock_goes_on_by_frames_and_past_midnight(void **state)
{
    (void)state;
    struct rig *rig = rig_new(1, 44100, 0);
    struct event change;
    rig_handle_command(rig, COMMAND_WALL_CLOCK, 23.999);
    rig_set(rig, PARAM_DAY_SOURCE, 1);
    run(rig, 36 * HOPS_PER_SECOND, &change);
    assert_float_equal(rig->hop.hour, (float)rig->hop.now / 44100 / 3600 - 0.001f, 1e-6);
    rig_free(rig);
}

static void do_anything(struct rig *rig, struct random *random)
{
    static const char *const sections[] = {"/layer/", "/height/", "/palette/", "/day/", "/spawn/"};
    static const int hex_slots[] = {PARAM_PALETTE_COLOURS, PARAM_PALETTE_FIXED_SKY,
                                    PARAM_PALETTE_FIXED_GRADIENT};
    static const struct value hexes[] = {
        {0, ""}, {0, "#000"}, {0, "fff"}, {0, "#00f"}, {0, "ffff00"}};
    const int deed = random_below(random, 40);
    const struct value *hex = &hexes[random_below(random, COUNT_OF(hexes))];
    if (deed < COUNT_OF(sections))
        rig_set_anything(rig, random, sections[deed]);
    else if (deed == 10)
        automation_set(&rig->automation, 0, hex_slots[random_below(random, COUNT_OF(hex_slots))],
                       hex);
    else if (deed == 11)
        rig_handle_command(rig, COMMAND_PALETTE_RENEW, 0);
    else if (deed == 12)
        rig_handle_command(rig, COMMAND_SPAWN_BURST, 5);
    else if (deed == 13)
        hear(rig, random_unit(random));
    rig_hop(rig);
}

static void require_streams_in_range(struct rig *rig, uint32_t seed)
{
    rig_stream(rig);
    for (struct event event; ring_pop(rig->outbox.events, &event);) {
        const struct sent_row *row = &sent_rows[event.sent];
        for (size_t i = 0; event.kind == EVENT_MESSAGE && i < strlen(row->types); i++) {
            const float value = event.numbers[i];
            if (!isfinite(value) || (row->min < row->max && (value < row->min || value > row->max)))
                fail_msg("seed %u: %s holds %g", seed, row->address, value);
        }
    }
}

static void streams_stay_in_range_and_colours_in_gamut(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 60; seed++) {
        struct rig *rig = rig_new(seed, RATE_HZ, 0);
        struct random random = random_stream(seed, "test");
        rig_start_beats(rig, 400);
        for (int i = 0; i < 600; i++) {
            do_anything(rig, &random);
            require_streams_in_range(rig, seed);
        }
        rig_free(rig);
    }
}

/* The same records, with some numbers replaced. */
static struct archive *garble(const struct archive *good, struct random *random)
{
    static const double oddities[] = {0, -1, 1, 0.5, 4095, 1e-30, 1e9, -1e9, 1e300, -1e300};
    struct archive *bad = archive_new();
    assert_non_null(bad);
    for (struct record record = {good}; record_next(&record, NULL);) {
        archive_begin(bad, record.key);
        while (record_has_more(&record)) {
            const double number = record_number(&record, -1e300, 1e300, 0);
            const int odd = random_below(random, 3 * COUNT_OF(oddities));
            archive_put_number(bad, odd < COUNT_OF(oddities) ? oddities[odd] : number);
        }
    }
    return bad;
}

static void a_loaded_state_may_hold_any_numbers(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 60; seed++) {
        struct rig *rig = rig_new(seed, RATE_HZ, 0);
        struct random random = random_stream(seed, "test");
        rig_start_beats(rig, 400);
        for (int i = 0; i < 200; i++)
            do_anything(rig, &random);
        struct archive *good = rig_save(rig), *bad = garble(good, &random);
        rig_load(rig, bad);
        for (int i = 0; i < 100; i++) {
            do_anything(rig, &random);
            require_streams_in_range(rig, seed);
        }
        archive_free(good);
        archive_free(bad);
        rig_free(rig);
    }
}

/* Another run, at another frame and with a past of its own, takes up the first one's state. */
static struct rig *resume(struct rig *first, uint32_t seed)
{
    struct rig *second = rig_new(seed + 1, RATE_HZ, 123456789);
    rig_handle_command(second, COMMAND_SPAWN_BURST, 20);
    for (int i = 0; i < 2 * RIG_LEAD_HOPS; i++)
        rig_hop(second);
    rig_handle_command(first, COMMAND_WALL_CLOCK, 17);
    rig_handle_command(second, COMMAND_WALL_CLOCK, 17);
    struct archive *archive = rig_save(first);
    second->settings = first->settings;
    second->automation.hour_is_set = true; /* as setting the saved parameters does */
    second->refreshed = false;
    second->hop.heard = first->hop.heard;
    rig_start_beats(second, first->hop.beats.bpm);
    second->next_beat_number = first->next_beat_number;
    second->next_beat_frame = first->next_beat_frame - first->hop.now + second->hop.now;
    rig_load(second, archive);
    archive_free(archive);
    rig_drop_events(first);
    rig_drop_events(second);
    return second;
}

static void require_same_events(struct rig *first, struct rig *second, uint32_t seed)
{
    struct event a, b;
    while (ring_pop(first->outbox.events, &a)) {
        bool same = ring_pop(second->outbox.events, &b) && a.kind == b.kind && a.sent == b.sent;
        if (same && a.kind == EVENT_MESSAGE) {
            same = a.frame - first->hop.now == b.frame - second->hop.now;
            for (size_t i = 0; i < strlen(sent_rows[a.sent].types); i++)
                same &= a.numbers[i] == b.numbers[i];
        }
        if (!same)
            fail_msg("seed %u: %s differs: %g, %g", seed, sent_rows[a.sent].address, a.numbers[0],
                     b.numbers[0]);
    }
    assert_null(ring_peek(second->outbox.events));
}

static void a_loaded_state_goes_on_as_the_unbroken_run(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 80; seed++) {
        struct rig *first = rig_new(seed, RATE_HZ, 0);
        struct random random = random_stream(seed, "test");
        rig_start_beats(first, 390);
        for (int i = 0; i < 300; i++)
            do_anything(first, &random);
        struct rig *second = resume(first, seed);
        struct random same_random = random;
        for (int i = 0; i < 300; i++) {
            do_anything(first, &random);
            do_anything(second, &same_random);
            rig_stream(first);
            rig_stream(second);
            require_same_events(first, second, seed);
        }
        rig_free(first);
        rig_free(second);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wavering_energy_does_not_flap_the_layer),
        cmocka_unit_test(a_change_waits_for_its_bar_line_and_can_be_withdrawn),
        cmocka_unit_test(a_drop_brings_the_top_layer_for_a_while),
        cmocka_unit_test(a_drop_renews_the_palette_if_asked),
        cmocka_unit_test(the_wall_clock_goes_on_by_frames_and_past_midnight),
        cmocka_unit_test(streams_stay_in_range_and_colours_in_gamut),
        cmocka_unit_test(a_loaded_state_may_hold_any_numbers),
        cmocka_unit_test(a_loaded_state_goes_on_as_the_unbroken_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
