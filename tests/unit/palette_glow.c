/* The glow of a build, with the palette part told of builds that no music could make. */
#include <string.h>

#include "base/numbers.h"
#include "support/part_rig.h"
#include "support/unit.h"

struct air {
    float sky[3], horizon[3], fog[3];
};

struct rig {
    struct part_rig palette;
    struct air air;
    float largest_step; /* of the horizon, in one hop */
};

static float distance(const float a[3], const float b[3])
{
    return MAX(MAX(fabsf(a[0] - b[0]), fabsf(a[1] - b[1])), fabsf(a[2] - b[2]));
}

static float sum(const float colour[3])
{
    return colour[0] + colour[1] + colour[2];
}

static struct air run(struct rig *rig, float build, double seconds)
{
    rig->palette.hop.heard.build = build;
    rig->largest_step = 0;
    part_rig_refresh(&rig->palette);
    for (int hop_index = 0; hop_index < seconds * HOPS_PER_SECOND; hop_index++) {
        const struct air before = rig->air;
        part_rig_step(&rig->palette);
        palette_part.stream(rig->palette.state, &rig->palette.hop, rig->palette.hop.now,
                            &rig->palette.outbox);
        for (struct event event; ring_pop(rig->palette.outbox.events, &event);) {
            if (event.sent == SENT_PALETTE_SKY)
                memcpy(rig->air.sky, event.numbers, sizeof rig->air.sky);
            if (event.sent == SENT_PALETTE_HORIZON)
                memcpy(rig->air.horizon, event.numbers, sizeof rig->air.horizon);
            if (event.sent == SENT_PALETTE_FOG)
                memcpy(rig->air.fog, event.numbers, sizeof rig->air.fog);
        }
        rig->largest_step = MAX(rig->largest_step, distance(before.horizon, rig->air.horizon));
    }
    return rig->air;
}

static int set_up(void **state)
{
    struct rig *rig = *state = calloc(1, sizeof *rig);
    part_rig_init(&rig->palette, &palette_part);
    rig->palette.settings.numbers[PARAM_PALETTE_BUILD_GLOW] = 1;
    rig->palette.hop.hour = 22;
    rig->palette.hop.relief.rise = 0.5f;
    palette_part.create(rig->palette.state, &rig->palette.hop);
    return 0;
}

static int tear_down(void **state)
{
    struct rig *rig = *state;
    part_rig_clear(&rig->palette);
    free(rig);
    return 0;
}

static void assert_same_air(struct air a, struct air b)
{
    assert_true(distance(a.horizon, b.horizon) < 1e-3f && distance(a.fog, b.fog) < 1e-3f);
}

static void a_build_lights_horizon_and_fog_smoothly(void **state)
{
    struct rig *rig = *state;
    for (int number = 0; number < 12; number++) {
        rig->palette.settings.numbers[PARAM_PALETTE_NUMBER] = number;
        const struct air calm = run(rig, 0, 3), half = run(rig, 0.5f, 1), full = run(rig, 1, 1);
        assert_true(sum(half.horizon) > sum(calm.horizon) && sum(half.fog) > sum(calm.fog));
        assert_true(distance(full.horizon, calm.horizon) > 0.2f && sum(full.fog) > sum(half.fog));
        assert_true(distance(full.sky, calm.sky) == 0);
        assert_same_air(run(rig, 0, 2), calm);
        assert_true(rig->largest_step < 0.05f);
    }
}

static void it_is_off_by_default(void **state)
{
    struct rig *rig = *state;
    settings_init(&rig->palette.settings);
    const struct air calm = run(rig, 0, 1);
    assert_same_air(run(rig, 1, 2), calm);
}

static void a_freeze_holds_it_and_a_fade_takes_it_to_black(void **state)
{
    struct rig *rig = *state;
    const struct air half = run(rig, 0.5f, 2);
    rig->palette.settings.numbers[PARAM_PALETTE_FREEZE] = 1;
    assert_same_air(run(rig, 1, 2), half);
    assert_same_air(run(rig, 0, 2), half);
    rig->palette.settings.numbers[PARAM_PALETTE_FREEZE] = 0;
    rig->palette.settings.numbers[PARAM_PALETTE_FADE] = 1;
    assert_same_air(run(rig, 1, 3), (struct air){0});
}

static void a_fixed_colour_does_not_glow(void **state)
{
    struct rig *rig = *state;
    settings_store(&rig->palette.settings, PARAM_PALETTE_FIXED_HORIZON,
                   &(struct value){.text = "#336699"});
    const struct air calm = run(rig, 0, 3), full = run(rig, 1, 2);
    assert_true(distance(full.horizon, (float[3]){0.2f, 0.4f, 0.6f}) < 1e-3f);
    assert_true(distance(full.fog, calm.fog) > 0.1f);
}

int main(void)
{
#define RIGGED(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        RIGGED(a_build_lights_horizon_and_fog_smoothly),
        RIGGED(it_is_off_by_default),
        RIGGED(a_freeze_holds_it_and_a_fade_takes_it_to_black),
        RIGGED(a_fixed_colour_does_not_glow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
