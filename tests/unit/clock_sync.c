/* Following MIDI clock, and what our followers get from a tracker that changes its mind. */
#include "base/numbers.h"
#include "jack/midi_clock.h"
#include "support/part_rig.h"
#include "support/unit.h"

enum { TICKS_MAX = 1024, SENT_MAX = 16384 };

struct rig {
    struct part_rig clock;
    int tick_count;
    struct tick {
        int64_t frame;
        int place;
        float bpm;
    } ticks[TICKS_MAX]; /* sent, and not taken back */

    /* The device at midi_in. */
    double pulse_frame, jitter_s;
    uint32_t noise;

    /* Our followers. */
    struct steady_grid steady;
    double slowest_bpm, fastest_bpm;
    struct midi_clock midi_clock;
    int sent_count;
    struct midi_message sent[SENT_MAX];
};

static int set_up(void **state)
{
    struct rig *rig = *state = calloc(1, sizeof *rig);
    part_rig_init(&rig->clock, &clock_part);
    rig->pulse_frame = RATE_HZ;
    rig->noise = 1;
    part_rig_set(&rig->clock, PARAM_CLOCK_SEND_MIDI, 1);
    return 0;
}

static int tear_down(void **state)
{
    struct rig *rig = *state;
    part_rig_clear(&rig->clock);
    free(rig);
    return 0;
}

static void lead(struct rig *rig)
{
    assert_true(steady_board_read(&rig->clock.engine_stats.steady_board, &rig->steady));
    midi_clock_run(&rig->midi_clock, &rig->steady, rig->clock.hop.now, HOP);
    for (int i = 0; i < rig->midi_clock.count && rig->sent_count < SENT_MAX; i++)
        rig->sent[rig->sent_count++] = rig->midi_clock.messages[i];
    if (rig->steady.running) {
        rig->slowest_bpm = MIN(rig->slowest_bpm, steady_grid_bpm(&rig->steady));
        rig->fastest_bpm = MAX(rig->fastest_bpm, steady_grid_bpm(&rig->steady));
    }
}

static void run_to(struct rig *rig, int64_t frame)
{
    for (struct hop *hop = &rig->clock.hop; hop->now + HOP <= frame;) {
        part_rig_step(&rig->clock);
        hop->heard.hits[HIT_TRACK] = 0;
        for (struct event event; ring_pop(rig->clock.outbox.events, &event);) {
            while (event.kind == EVENT_WITHDRAW && rig->tick_count > 0 &&
                   rig->ticks[rig->tick_count - 1].frame >= event.frame)
                rig->tick_count--;
            if (event.kind == EVENT_MESSAGE && rig->tick_count < TICKS_MAX)
                rig->ticks[rig->tick_count++] = (struct tick){
                    .frame = event.frame, .place = (int)event.numbers[1], .bpm = event.numbers[2]};
        }
        lead(rig);
    }
}

static void run(struct rig *rig, double seconds)
{
    run_to(rig, rig->clock.hop.now + (int64_t)(seconds * RATE_HZ));
}

static void send(struct rig *rig, struct midi_message message)
{
    run_to(rig, message.frame);
    part_rig_handle_command(&rig->clock,
                            &(struct command){.id = COMMAND_MIDI_SYSTEM, .midi = message});
}

/* Just before the next pulse is due. */
static void send_status(struct rig *rig, uint8_t status, int sixteenths)
{
    send(rig, (struct midi_message){.frame = (int64_t)rig->pulse_frame - 200,
                                    .size = status == MIDI_SONG_POSITION ? 3 : 1,
                                    .bytes = {status, sixteenths % 128, sixteenths / 128}});
}

static uint32_t noise(struct rig *rig)
{
    rig->noise = rig->noise * 1664525 + 1013904223;
    return rig->noise >> 8;
}

static void send_beats(struct rig *rig, int beats, double bpm)
{
    for (int i = 0; i < beats * MIDI_PULSES_PER_QUARTER; i++) {
        const double late_s = rig->jitter_s * (noise(rig) * 0x1p-23 - 1);
        send(rig, (struct midi_message){.frame = llround(rig->pulse_frame + late_s * RATE_HZ),
                                        .size = 1,
                                        .bytes = {MIDI_PULSE}});
        rig->pulse_frame += 60.0 * RATE_HZ / bpm / MIDI_PULSES_PER_QUARTER;
    }
}

static void midi_tempo_is_found_by_the_fifth_beat_under_jitter(void **state)
{
    struct rig *rig = *state;
    part_rig_set(&rig->clock, PARAM_CLOCK_SOURCE, CLOCK_SOURCE_MIDI);
    rig->jitter_s = 0.001;
    for (int bpm = 60; bpm <= 180; bpm += 3) {
        const double start = rig->pulse_frame;
        rig->tick_count = 0;
        send_status(rig, MIDI_START, 0);
        send_beats(rig, 24, bpm);
        send_status(rig, MIDI_STOP, 0);
        run(rig, 1);
        rig->pulse_frame += 2 * RATE_HZ;
        assert_int_equal(rig->tick_count, 24);
        for (int i = 0; i < 24; i++) {
            assert_int_equal(rig->ticks[i].place, i % 4 + 1);
            if (i < 4)
                continue;
            assert_float_equal(rig->ticks[i].bpm, bpm, 0.1);
            assert_true(fabs((double)rig->ticks[i].frame - start - i * 60.0 * RATE_HZ / bpm) < 48);
        }
    }
    assert_int_equal(rig->sent_count, 0);
}

static void a_new_midi_tempo_is_followed_within_beats(void **state)
{
    struct rig *rig = *state;
    const double tempos[] = {120, 140, 141, 90, 180, 60, 120};
    part_rig_set(&rig->clock, PARAM_CLOCK_SOURCE, CLOCK_SOURCE_MIDI);
    rig->jitter_s = 0.0005;
    send_status(rig, MIDI_START, 0);
    for (int i = 0; i < COUNT_OF(tempos); i++) {
        send_beats(rig, 6, tempos[i]);
        assert_float_equal(rig->clock.hop.beats.bpm, tempos[i], 0.1);
    }
    send_status(rig, MIDI_STOP, 0);
    run(rig, 1);
    assert_int_equal(rig->tick_count, 6 * COUNT_OF(tempos));
}

static void midi_continues_from_a_song_position_and_stops_when_unplugged(void **state)
{
    struct rig *rig = *state;
    part_rig_set(&rig->clock, PARAM_CLOCK_SOURCE, CLOCK_SOURCE_MIDI);
    send_status(rig, MIDI_STOP, 0);
    send_beats(rig, 2, 120);
    assert_int_equal(rig->clock.engine_stats.clock_state, CLOCK_STOPPED);
    assert_int_equal(rig->tick_count, 0);

    const double start = rig->pulse_frame;
    send_status(rig, MIDI_SONG_POSITION, 16 * 10 + 6);
    send_status(rig, MIDI_CONTINUE, 0);
    send_beats(rig, 2, 120);
    send_status(rig, MIDI_STOP, 0);
    send_beats(rig, 3, 120);
    send_status(rig, MIDI_CONTINUE, 0);
    send_beats(rig, 2, 120);
    assert_int_equal(rig->ticks[0].frame, start + RATE_HZ / 4.0);
    for (int i = 0; i < 4; i++)
        assert_int_equal(rig->ticks[i].place, (i + 2) % 4 + 1);
    run(rig, 3);
    assert_in_range(rig->tick_count, 4, 5);
    assert_int_equal(rig->clock.engine_stats.clock_state, CLOCK_ABSENT);
}

static void any_midi_bytes_are_survived(void **state)
{
    struct rig *rig = *state;
    const uint8_t statuses[] = {MIDI_START, MIDI_STOP, MIDI_CONTINUE, MIDI_SONG_POSITION, 0xfe};
    part_rig_set(&rig->clock, PARAM_CLOCK_SOURCE, CLOCK_SOURCE_MIDI);
    for (int64_t frame = 0; frame < (int64_t)60 * RATE_HZ;
         frame += noise(rig) % (1U << noise(rig) % 15)) {
        const uint32_t kind = noise(rig) % 100;
        send(rig, (struct midi_message){
                      .frame = frame,
                      .size = 1 + noise(rig) % 3,
                      .bytes = {kind < COUNT_OF(statuses) ? statuses[kind] : MIDI_PULSE,
                                (uint8_t)noise(rig), (uint8_t)noise(rig)}});
    }
    assert_true(rig->tick_count > 10);
    for (int i = 1; i < rig->tick_count; i++)
        assert_true(rig->ticks[i].frame > rig->ticks[i - 1].frame);
}

static int count_sent(const struct rig *rig, uint8_t status)
{
    int count = 0;
    for (int i = 0; i < rig->sent_count; i++)
        count += rig->sent[i].bytes[0] == status ? 1 : 0;
    return count;
}

/* Every 24th pulse after the last Start has a tick, and the first is a downbeat. */
static void assert_pulses_meet_ticks(const struct rig *rig, int64_t from_frame, int frames)
{
    int start = rig->sent_count - 1, met = 0;
    while (start > 0 && rig->sent[start].bytes[0] != MIDI_START)
        start--;
    for (int i = start + 1, beat = 0; i < rig->sent_count; i += MIDI_PULSES_PER_QUARTER, beat++) {
        if (rig->sent[i].frame < from_frame)
            continue;
        int tick = 0;
        while (tick < rig->tick_count && rig->ticks[tick].frame < rig->sent[i].frame - frames)
            tick++;
        assert_true(tick < rig->tick_count);
        assert_in_range(llabs(rig->ticks[tick].frame - rig->sent[i].frame), 0, frames);
        assert_int_equal(rig->ticks[tick].place, beat % 4 + 1);
        met++;
    }
    assert_true(met > 8);
}

static void pulses_meet_the_fixed_clock_to_the_sample_after_any_change(void **state)
{
    struct rig *rig = *state;
    part_rig_set(&rig->clock, PARAM_CLOCK_BPM, 127.3f);
    part_rig_set(&rig->clock, PARAM_CLOCK_SOURCE, CLOCK_SOURCE_FIXED);
    run(rig, 10);
    assert_pulses_meet_ticks(rig, 0, 0);
    part_rig_set(&rig->clock, PARAM_CLOCK_BPM, 151);
    part_rig_handle_command(&rig->clock,
                            &(struct command){.id = COMMAND_CLOCK_NUDGE, .numbers = {20}});
    run(rig, 10);
    assert_pulses_meet_ticks(rig, (int64_t)14 * RATE_HZ, 1);
    assert_int_equal(count_sent(rig, MIDI_START), 1);
    part_rig_set(&rig->clock, PARAM_CLOCK_SEND_MIDI, 0);
    run(rig, 1);
    assert_int_equal(rig->sent[rig->sent_count - 1].bytes[0], MIDI_STOP);
}

static void followers_of_the_tracker_jump_only_for_another_track(void **state)
{
    struct rig *rig = *state;
    const struct grid music = {.running = true, .beat_frames = 24000, .meter = 4};
    struct grid *tracked = &rig->clock.hop.heard.grid;
    *tracked = music;
    run(rig, 1);
    rig->slowest_bpm = rig->fastest_bpm = 120;
    for (int beat = 2; beat < 200; beat++) {
        *tracked = grid_advanced(music, beat);
        tracked->offset_frames = (double)(noise(rig) % 960) - 480; /* 10 ms either way */
        tracked->beat_frames += (double)(noise(rig) % 96) - 48;
        if (beat % 50 > 45) /* It slips to the off-beat, and comes back. */
            tracked->offset_frames += music.beat_frames / 2;
        run(rig, 0.5);
    }
    assert_int_equal(rig->steady.cuts, 1);
    assert_true(rig->slowest_bpm > 119.75 && rig->fastest_bpm < 120.25);
    assert_true(fabs(remainder(rig->steady.beats - (double)rig->clock.hop.now / 24000, 4)) < 0.01);

    *tracked = (struct grid){.running = true, .frame = 777, .beat_frames = 20000, .meter = 4};
    rig->clock.hop.heard.hits[HIT_TRACK] = 1;
    run(rig, 0.1);
    assert_float_equal(steady_grid_bpm(&rig->steady), 144, 0.1);
    run(rig, 20);
    assert_true(count_sent(rig, MIDI_STOP) >= 1);
    assert_pulses_meet_ticks(rig, rig->clock.hop.now - (int64_t)19 * RATE_HZ, 1);
}

int main(void)
{
#define RIGGED(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        RIGGED(midi_tempo_is_found_by_the_fifth_beat_under_jitter),
        RIGGED(a_new_midi_tempo_is_followed_within_beats),
        RIGGED(midi_continues_from_a_song_position_and_stops_when_unplugged),
        RIGGED(any_midi_bytes_are_survived),
        RIGGED(pulses_meet_the_fixed_clock_to_the_sample_after_any_change),
        RIGGED(followers_of_the_tracker_jump_only_for_another_track),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
