/* Values and effective values, and which parts a change refreshes. */
#include "engine/part.h"
#include "support/unit.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

enum { RATE_HZ = 48000, HOP_FRAMES = RATE_HZ / HOPS_PER_SECOND, RING_ITEMS = 1024 };

struct rig {
    struct settings values, effective;
    struct automation automation;
    struct pools pools;
    struct hop hop;
    struct outbox outbox;
};

static int set_up(void **state)
{
    struct rig *rig = *state = calloc(1, sizeof *rig);
    if (!rig)
        return -1;
    settings_init(&rig->values);
    rig->outbox = (struct outbox){.events = ring_new(sizeof(struct event), RING_ITEMS),
                                  .cues = ring_new(sizeof(struct cue), RING_ITEMS),
                                  .automation = &rig->automation};
    automation_init(&rig->automation, &rig->values, &rig->effective, rig->outbox.events);
    rig->hop = (struct hop){.rate_hz = RATE_HZ,
                            .hop_frames = HOP_FRAMES,
                            .settings = &rig->effective,
                            .pools = &rig->pools};
    return 0;
}

static int tear_down(void **state)
{
    struct rig *rig = *state;
    ring_free(rig->outbox.events);
    ring_free(rig->outbox.cues);
    free(rig);
    return 0;
}

static void *start_part(struct rig *rig, const struct part *part)
{
    void *self = calloc(1, part->bytes);
    assert_non_null(self);
    if (part->create)
        assert_true(part->create(self, &rig->hop));
    part->refresh(self, &rig->hop, &rig->outbox);
    return self;
}

static void an_offset_is_clamped_and_never_echoed(void **state)
{
    struct rig *rig = *state;
    const int slot = PARAM_HEIGHT_FADE;
    struct event echo;
    automation_set_offset(&rig->automation, slot, 0.25f);
    assert_float_equal(settings_number(&rig->effective, slot), 0.25, 0);
    assert_float_equal(automation_value(&rig->automation, slot), 0, 0);
    assert_false(ring_pop(rig->outbox.events, &echo));

    automation_set_number(&rig->automation, 0, slot, 0.875f);
    assert_true(ring_pop(rig->outbox.events, &echo));
    assert_float_equal(echo.value.number, 0.875, 0);
    assert_float_equal(settings_number(&rig->effective, slot), 1, 0);

    automation_set_offset(&rig->automation, slot, 0);
    assert_float_equal(settings_number(&rig->effective, slot), 0.875, 0);
}

static void a_change_is_listed_once_and_no_change_never(void **state)
{
    struct rig *rig = *state;
    int slot;
    automation_set_number(&rig->automation, 0, PARAM_HEIGHT_FADE, 0.5f);
    automation_set_offset(&rig->automation, PARAM_HEIGHT_FADE, 1);
    assert_true(automation_take_change(&rig->automation, &slot));
    assert_int_equal(slot, PARAM_HEIGHT_FADE);
    automation_set_offset(&rig->automation, PARAM_HEIGHT_FADE, 2); /* still clamped to 1 */
    assert_false(automation_take_change(&rig->automation, &slot));
}

static void a_glide_moves_the_value_under_an_offset(void **state)
{
    struct rig *rig = *state;
    const int slot = PARAM_CAMERA_HEADING;
    automation_set_offset(&rig->automation, slot, 20);
    automation_glide(&rig->automation, &rig->hop, slot, &(struct value){.number = 100}, 3);
    rig->hop.now = 3 * RATE_HZ / 2;
    automation_step(&rig->automation, &rig->hop);
    assert_float_equal(automation_value(&rig->automation, slot), 50, 1e-4);
    assert_float_equal(settings_number(&rig->effective, slot), 70, 1e-4);
}

static void commands_add_to_the_value_and_not_to_the_offset(void **state)
{
    static const struct {
        const struct part *part;
        enum command_id id;
        int slot;
        float offset, expected;
    } cases[] = {{&camera_part, COMMAND_CAMERA_TURN, PARAM_CAMERA_HEADING, 20, 10},
                 {&camera_part, COMMAND_CAMERA_WALK, PARAM_CAMERA_Z, 0.25f, 0},
                 {&clock_part, COMMAND_CLOCK_NUDGE, PARAM_CLOCK_OFFSET_MS, 20, 10}};
    struct rig *rig = *state;
    automation_set_number(&rig->automation, 0, PARAM_TERRAIN_SHAPE, TERRAIN_SHAPE_ISLAND);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const int slot = cases[i].slot;
        automation_set_number(&rig->automation, 0, PARAM_CAMERA_HEADING, 0);
        automation_set_number(&rig->automation, 0, slot, 0);
        automation_set_offset(&rig->automation, slot, cases[i].offset);
        void *self = start_part(rig, cases[i].part);
        const struct command command = {.id = cases[i].id, .numbers = {10}};
        cases[i].part->handle_command(self, &rig->hop, &command, &rig->outbox);
        assert_float_equal(automation_value(&rig->automation, slot), cases[i].expected, 1e-4);
        automation_set_offset(&rig->automation, slot, 0);
        free(self);
    }
}

/* A refresh that the engine leaves out must be one that would have done nothing. */
static void check_refresh_list(struct rig *rig, const struct part *part)
{
    unsigned char *self = start_part(rig, part), *before = malloc(part->bytes);
    static unsigned char hop_before[sizeof rig->hop];
    assert_non_null(before);
    memcpy(before, self, part->bytes);
    memcpy(hop_before, &rig->hop, sizeof hop_before);
    for (const struct parameter *row = parameters; row < parameters + parameter_count; row++) {
        if (row->when != WHEN_LIVE || parameter_is_text(row) || part_refreshes_on(part, row))
            continue;
        float *number = &rig->effective.numbers[row->slot];
        const float was = *number;
        *number = was == row->min ? parameter_max(row) : row->min;
        part->refresh(self, &rig->hop, &rig->outbox);
        if (memcmp(before, self, part->bytes) != 0 ||
            memcmp(hop_before, (const unsigned char *)&rig->hop, sizeof hop_before) != 0)
            fail_msg("a part's refresh reads %s, which its refresh_on lacks", row->address);
        *number = was;
    }
    if (part->destroy)
        part->destroy(self);
    free(before);
    free(self);
}

static void parts_list_all_that_their_refresh_reads(void **state)
{
    static const struct part *const parts[] = {
        &hearing_part, &clock_part,  &beat_streams_part, &day_part,   &layers_part, &camera_part,
        &palette_part, &spawns_part, &clips_part,        &birds_part, &master_part, &scenes_part};
    struct rig *rig = *state;
    for (int shape = 0; shape < TERRAIN_SHAPE_COUNT; shape++) {
        rig->effective.numbers[PARAM_TERRAIN_SHAPE] = (float)shape;
        for (int i = 0; i < COUNT_OF(parts); i++)
            check_refresh_list(rig, parts[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(an_offset_is_clamped_and_never_echoed, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_change_is_listed_once_and_no_change_never, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_glide_moves_the_value_under_an_offset, set_up, tear_down),
        cmocka_unit_test_setup_teardown(commands_add_to_the_value_and_not_to_the_offset, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(parts_list_all_that_their_refresh_reads, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
