/* The transport clock, under a make-believe DAW that reports once a period as JACK would. */
#include "base/numbers.h"
#include "engine/clock/master_units.h"
#include "support/part_rig.h"
#include "support/unit.h"

enum { TICKS = 1920, BEATS_MAX = 512 };

struct mark {
    int64_t frame;
    int place;
};

struct rig {
    /* The DAW. It may be changed between calls of `run`, which end on a period. */
    bool rolling, master, parked; /* a parked master reports one place while JACK rolls */
    int period, meter, beat_type; /* with a beat type of 0 it tells none */
    enum master_way way;
    double bpm, beats, loop_end;    /* `beats` counts from 0, at the start of bar `first_bar` */
    int first_bar, position_offset; /* the latter stands for earlier changes of tempo */
    int64_t frame;
    int true_count;
    struct mark truth[BEATS_MAX];

    struct part_rig clock;
    int tick_count, withdrawals;
    struct mark ticks[BEATS_MAX]; /* sent, and not taken back */
    struct beat last_beat;
};

static int set_up(void **state)
{
    struct rig *rig = *state = calloc(1, sizeof *rig);
    rig->master = true;
    rig->period = 1024;
    rig->meter = 4;
    rig->bpm = 133.3;
    rig->first_bar = 1;
    part_rig_init(&rig->clock, &clock_part);
    rig->clock.settings.numbers[PARAM_CLOCK_SOURCE] = 1;
    part_rig_refresh(&rig->clock);
    return 0;
}

static int tear_down(void **state)
{
    struct rig *rig = *state;
    part_rig_clear(&rig->clock);
    free(rig);
    return 0;
}

static void step(struct rig *rig)
{
    struct hop *hop = &rig->clock.hop;
    part_rig_step(&rig->clock);
    hop->heard.hits[HIT_DROP] = 0;

    int sent = 0;
    for (struct event event; ring_pop(rig->clock.outbox.events, &event);) {
        if (event.kind == EVENT_WITHDRAW) {
            assert_true(hop->beats.withdrawn && hop->beats.withdrawn_from == event.frame);
            rig->withdrawals++;
            while (rig->tick_count > 0 && rig->ticks[rig->tick_count - 1].frame >= event.frame)
                rig->tick_count--;
        } else if (event.kind == EVENT_MESSAGE) {
            assert_int_equal(event.numbers[0], rig->tick_count);
            rig->last_beat = hop->beats.list[sent++];
            assert_int_equal(event.frame, rig->last_beat.frame);
            rig->ticks[rig->tick_count++] = (struct mark){event.frame, (int)event.numbers[1]};
        }
    }
    assert_int_equal(sent, hop->beats.count);
}

static void play_period(struct rig *rig)
{
    double beat_frames = 60 * RATE_HZ / rig->bpm;
    int whole = (int)floor(rig->beats);
    struct command command = {
        .id = COMMAND_TRANSPORT,
        .transport = {.frame = rig->frame,
                      .position = llround(rig->beats * beat_frames) + rig->position_offset,
                      .rolling = rig->rolling,
                      .has_tempo = rig->master,
                      .bar = rig->first_bar + whole / rig->meter,
                      .beat = whole % rig->meter + 1,
                      .tick = floor((rig->beats - whole) * TICKS),
                      .ticks_per_beat = TICKS,
                      .bpm = rig->master ? rig->bpm : 0,
                      .beats_per_bar = rig->meter}};
    command.transport.beat_type = (float)rig->beat_type;
    if (rig->way != MASTER_COUNTS_BEATS)
        command.transport.bpm *= 4.0 / rig->beat_type;
    if (rig->way == MASTER_COUNTS_QUARTERS)
        command.transport.tick =
            fmod(floor((rig->beats - whole) * 4 / rig->beat_type * TICKS), TICKS);
    if (rig->parked) {
        command.transport.bar = command.transport.beat = 1;
        command.transport.tick = 0;
    }
    part_rig_handle_command(&rig->clock, &command);
    if (rig->rolling) {
        double next = ceil(rig->beats), end = rig->beats + rig->period / beat_frames;
        if (next < end)
            rig->truth[rig->true_count++] =
                (struct mark){rig->frame + llround((next - rig->beats) * beat_frames),
                              (int)next % rig->meter + 1};
        rig->beats = rig->loop_end > 0 ? fmod(end, rig->loop_end) : end;
    }
    rig->frame += rig->period;
    while (rig->clock.hop.now + HOP <= rig->frame)
        step(rig);
}

static void run(struct rig *rig, double seconds)
{
    for (int64_t end = rig->frame + (int64_t)(seconds * RATE_HZ); rig->frame < end;)
        play_period(rig);
}

/* Runs until the DAW is that many frames or fewer before a beat. */
static void run_up_to_beat(struct rig *rig, int frames)
{
    do
        play_period(rig);
    while ((ceil(rig->beats) - rig->beats) * 60 * RATE_HZ / rig->bpm > frames);
}

static void order(struct rig *rig, enum command_id id)
{
    part_rig_handle_command(&rig->clock, &(struct command){.id = id});
}

/* Stops, and compares what was sent with what the DAW played. */
static void assert_followed(struct rig *rig, int frames)
{
    rig->rolling = false;
    run(rig, 1);
    assert_false(rig->clock.hop.beats.running);
    assert_true(rig->true_count > 3);
    assert_int_equal(rig->tick_count, rig->true_count);
    for (int i = 0; i < rig->true_count; i++) {
        assert_in_range(llabs(rig->ticks[i].frame - rig->truth[i].frame), 0, frames);
        assert_int_equal(rig->ticks[i].place, rig->truth[i].place);
    }
}

static void play_gives_the_first_beat_and_each_to_the_sample(void **state)
{
    struct rig *rig = *state;
    const int periods[] = {64, 300, 1024, 4096};
    for (int i = 0; i < COUNT_OF(periods); i++) {
        rig->period = periods[i];
        run(rig, 0.5);
        rig->beats = 0;
        rig->rolling = true;
        run(rig, 10);
        assert_float_equal(rig->clock.hop.beats.bpm, 133.3, 1e-4);
        assert_followed(rig, 1);
    }
}

static void a_start_between_ticks_is_refined(void **state)
{
    struct rig *rig = *state;
    rig->bpm = 127.13;
    rig->position_offset = 5000;
    rig->beats = 2 + 200.9 / TICKS; /* ten frames past a tick */
    rig->rolling = true;
    run(rig, 5);
    assert_followed(rig, 1);
}

static void a_stop_or_locate_withdraws_the_beat_ahead(void **state)
{
    struct rig *rig = *state;
    rig->rolling = true;
    run_up_to_beat(rig, 1500);
    run_up_to_beat(rig, 1500);
    rig->rolling = false;
    run(rig, 1);
    assert_int_equal(rig->withdrawals, 1);
    rig->beats = 16.5;
    rig->rolling = true;
    run_up_to_beat(rig, 1500);
    rig->beats = 40;
    run(rig, 0.1);
    assert_int_equal(rig->last_beat.bar, 10);
    run(rig, 1.2);
    rig->beats = 3.4;
    run(rig, 3);
    assert_followed(rig, 1);
}

static void a_loop_neither_doubles_nor_loses_its_first_beat(void **state)
{
    struct rig *rig = *state;
    rig->rolling = true;
    rig->loop_end = 4;
    run(rig, 30);
    assert_followed(rig, 1);
}

static void tempo_and_meter_changes_are_followed(void **state)
{
    struct rig *rig = *state;
    rig->rolling = true;
    run(rig, 2);
    run_up_to_beat(rig, 2000);
    rig->bpm = 81;
    run(rig, 3);
    while (fmod(rig->beats, 4) > 0.1)
        play_period(rig);
    rig->first_bar += (int)(rig->beats / 4);
    rig->beats = fmod(rig->beats, 4);
    rig->meter = 7;
    run(rig, 8);
    assert_int_equal(rig->last_beat.meter, 7);
    assert_followed(rig, 1);
}

static void a_ramp_withdraws_nothing(void **state)
{
    struct rig *rig = *state;
    rig->rolling = true;
    for (int i = 0; i < 400; i++, rig->bpm += 0.1)
        play_period(rig);
    assert_int_equal(rig->withdrawals, 0);
    assert_followed(rig, 5);
}

static void small_jumps_keep_one_tick_for_each_beat(void **state)
{
    struct rig *rig = *state;
    const double jumps[] = {0.05, -0.05, 0.2, -0.2, 0.01, -0.4, 0.4};
    rig->rolling = true;
    for (int i = 0; i < 3 * COUNT_OF(jumps); i++) {
        run(rig, 0.6);
        run_up_to_beat(rig, 1100);
        for (int late = 0; late < i % 3; late++)
            play_period(rig);
        rig->beats += jumps[i / 3];
    }
    run(rig, 1);
    rig->rolling = false;
    run(rig, 1);
    assert_int_equal(rig->tick_count, (int)ceil(rig->beats));
    for (int i = 0; i < rig->tick_count; i++)
        assert_int_equal(rig->ticks[i].place, i % 4 + 1);
}

static void without_a_master_the_fixed_tempo_counts_from_frame_0(void **state)
{
    struct rig *rig = *state;
    rig->master = false;
    rig->bpm = 120;
    rig->beats = 5.25;
    rig->rolling = true;
    run(rig, 5);
    assert_followed(rig, 1);
}

static void a_master_that_stands_still_counts_as_none(void **state)
{
    struct rig *rig = *state;
    rig->parked = true;
    rig->bpm = 120;
    rig->rolling = true;
    run(rig, 5.2);
    assert_followed(rig, 1);
}

static void a_drop_starts_the_count_at_the_daw_s_nearest_bar_line(void **state)
{
    struct rig *rig = *state;
    rig->clock.settings.numbers[PARAM_CLOCK_PHRASE_SYNC] = 1;
    rig->bpm = 120;
    rig->rolling = true;
    for (int late = 0; late < 4; late++) {
        const int bar_line = 8 + 16 * late;
        run(rig, (bar_line + late + 0.2 - rig->beats) / 2);
        rig->clock.hop.heard.hits[HIT_DROP] = 1;
        run(rig, (bar_line + 9.2 - rig->beats) / 2);
        assert_int_equal(rig->last_beat.number, late == 3 ? 5 : 9);
    }
    assert_followed(rig, 1);
}

static void downbeat_double_and_halve_apply_to_a_daw(void **state)
{
    struct rig *rig = *state;
    rig->bpm = 120;
    rig->rolling = true;
    run(rig, 3.1);
    order(rig, COMMAND_CLOCK_DOWNBEAT);
    run(rig, 2);
    assert_int_equal(rig->last_beat.number, 4);
    order(rig, COMMAND_CLOCK_HALVE);
    run(rig, 2);
    assert_float_equal(rig->clock.hop.beats.bpm, 60, 1e-4);
    assert_int_equal(rig->last_beat.frame, 7 * RATE_HZ);
    order(rig, COMMAND_CLOCK_DOUBLE);
    order(rig, COMMAND_CLOCK_DOUBLE);
    run(rig, 1.2);
    assert_float_equal(rig->clock.hop.beats.bpm, 240, 1e-4);
    assert_int_equal(rig->last_beat.frame, RATE_HZ * 33 / 4);
    order(rig, COMMAND_CLOCK_HALVE);
    run(rig, 0.8);
    assert_int_equal(rig->last_beat.number, 12);
}

static void an_offset_moves_every_beat_and_adds_none(void **state)
{
    struct rig *rig = *state;
    const int offsets_ms[] = {-100, 480};
    for (int i = 0; i < COUNT_OF(offsets_ms); i++) {
        rig->clock.settings.numbers[PARAM_CLOCK_OFFSET_MS] = offsets_ms[i];
        part_rig_refresh(&rig->clock);
        rig->rolling = false;
        run(rig, 2);
        int tick = rig->tick_count, beat = rig->true_count;
        rig->beats = 0;
        rig->rolling = true;
        run(rig, 3);
        for (int n = 0; n < 4; n++) {
            int64_t due = rig->truth[beat + n].frame + offsets_ms[i] * RATE_HZ / 1000;
            assert_in_range(llabs(rig->ticks[tick + n].frame - due), 0, 1);
        }
    }
}

static void a_master_s_nonsense_is_survived(void **state)
{
    struct rig *rig = *state;
    const double numbers[] = {0, -1, 1e-300, 4, 120, 1e300, NAN, INFINITY};
    const int count = COUNT_OF(numbers);
    for (int i = 0; i < count * count * count * count; i++) {
        struct command command = {
            .id = COMMAND_TRANSPORT,
            .transport = {.frame = rig->clock.hop.now,
                          .position = rig->clock.hop.now,
                          .rolling = true,
                          .has_tempo = true,
                          .bar = i % 2 ? INT32_MAX : INT32_MIN,
                          .beat = i % 3 - 1,
                          .tick = numbers[i % count],
                          .ticks_per_beat = numbers[i / count % count],
                          .bpm = numbers[i / count / count % count],
                          .beats_per_bar = numbers[i / count / count / count]}};
        part_rig_handle_command(&rig->clock, &command);
        step(rig);
    }
    assert_true(rig->tick_count > 10);
    for (int i = 1; i < rig->tick_count; i++)
        assert_true(rig->ticks[i].frame > rig->ticks[i - 1].frame && rig->ticks[i].place >= 1);
}

static void any_meter_is_followed_however_the_master_counts(void **state)
{
    const struct {
        int meter, beat_type;
        double bpm;
    } meters[] = {{6, 8, 240}, {2, 2, 60}, {7, 8, 187}, {3, 2, 83}, {12, 16, 300}, {2, 1, 41}};
    const int periods[] = {64, 1024};
    const double starts[] = {0, 5.7};
    for (int i = 0; i < COUNT_OF(meters) * MASTER_WAY_COUNT * 4; i++) {
        tear_down(state);
        set_up(state);
        struct rig *rig = *state;
        const int index = i / 4 / MASTER_WAY_COUNT;
        rig->period = periods[i % 2];
        rig->beats = starts[i / 2 % 2];
        rig->way = i / 4 % MASTER_WAY_COUNT;
        rig->meter = meters[index].meter;
        rig->beat_type = meters[index].beat_type;
        rig->bpm = meters[index].bpm;
        run(rig, 0.1);
        rig->rolling = true;
        run(rig, 8.1);
        assert_float_equal(rig->clock.hop.beats.bpm, rig->bpm, 1e-3);
        assert_followed(rig, 40);
    }
}

int main(void)
{
#define RIGGED(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        RIGGED(play_gives_the_first_beat_and_each_to_the_sample),
        RIGGED(a_start_between_ticks_is_refined),
        RIGGED(a_stop_or_locate_withdraws_the_beat_ahead),
        RIGGED(a_loop_neither_doubles_nor_loses_its_first_beat),
        RIGGED(tempo_and_meter_changes_are_followed),
        RIGGED(any_meter_is_followed_however_the_master_counts),
        RIGGED(a_ramp_withdraws_nothing),
        RIGGED(small_jumps_keep_one_tick_for_each_beat),
        RIGGED(without_a_master_the_fixed_tempo_counts_from_frame_0),
        RIGGED(a_master_that_stands_still_counts_as_none),
        RIGGED(a_drop_starts_the_count_at_the_daw_s_nearest_bar_line),
        RIGGED(downbeat_double_and_halve_apply_to_a_daw),
        RIGGED(an_offset_moves_every_beat_and_adds_none),
        RIGGED(a_master_s_nonsense_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
