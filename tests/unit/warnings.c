/* Warnings that time brings and takes away, on a clock that the test sets. */
#include "support/unit.h"

#include <string.h>

#include "base/numbers.h"
#include "control/warnings.h"

enum { RATE_HZ = 48000, START_S = 1000 };

static int make_server(void **state)
{
    static const struct options options;
    char text[] = "[terrain]\nspeed = 3\n";
    struct text_file file = {text, sizeof text - 1};
    enum config_fault fault;
    struct error error;
    struct config *config =
        config_parse(&file, &(struct config_source){"test.conf"}, NULL, &fault, &error);
    assert_non_null(config);
    struct server *server = server_new(&options, config, RATE_HZ, -1, WORKER_INLINE, &error);
    assert_non_null(server);
    assert_true(server_load(server, &error));
    server->started_s = server->time.steady_s = START_S;
    *state = server;
    return 0;
}

static int free_server(void **state)
{
    struct error error;
    assert_true(server_free(*state, &error));
    return 0;
}

/* The problem that the key has so long after the start, or "". */
static const char *problem_at(struct server *server, double after_s, const char *key)
{
    server->time.steady_s = START_S + after_s;
    warnings_update(server);
    for (int i = 0; i < server->health.count; i++)
        if (strcmp(server->health.warnings[i].key, key) == 0)
            return server->health.warnings[i].problem;
    return "";
}

static void each_counter_is_warned_of_for_a_minute(void **state)
{
    static const struct {
        const char *key, *problem;
    } expected[] = {{"xruns", "JACK has had xruns (2)"},
                    {"late", "Sounds have started late (3)"},
                    {"drops", "Dropped at a limit (voices, 4)"},
                    {"refused", "Messages have been refused (5)"}};
    struct server *server = *state;
    for (int i = 0; i < COUNT_OF(expected); i++)
        assert_string_equal(problem_at(server, 0, expected[i].key), "");
    server->live_stats.xruns = 2;
    server->live_stats.late_cues = 3;
    server->engine_stats.voices_dropped = 4;
    server->replies.refusals = 5;
    for (int after_s = 1; after_s <= 61; after_s++)
        for (int i = 0; i < COUNT_OF(expected); i++)
            assert_string_equal(problem_at(server, after_s, expected[i].key), expected[i].problem);
    for (int i = 0; i < COUNT_OF(expected); i++)
        assert_string_equal(problem_at(server, 62, expected[i].key), "");
}

static void a_rise_prolongs_its_warning_and_a_rest_starts_the_count_anew(void **state)
{
    struct server *server = *state;
    server->live_stats.xruns = 2;
    assert_string_equal(problem_at(server, 0, "xruns"), "JACK has had xruns (2)");
    server->live_stats.xruns = 3;
    assert_string_equal(problem_at(server, 50, "xruns"), "JACK has had xruns (3)");
    assert_string_equal(problem_at(server, 109, "xruns"), "JACK has had xruns (3)");
    assert_string_equal(problem_at(server, 111, "xruns"), "");
    server->live_stats.xruns = 4;
    assert_string_equal(problem_at(server, 112, "xruns"), "JACK has had xruns (1)");
}

static void a_quiet_room_is_no_fault_but_a_dead_microphone_is(void **state)
{
    struct server *server = *state;
    server->settings.numbers[PARAM_AUDIO_SOURCE] = AUDIO_SOURCE_ROOM;
    server->live_stats.state = JACK_RUNNING;
    server->live_stats.input_connections = 1;
    server->engine_stats.input_db = -75;
    assert_string_equal(problem_at(server, 20, "input"), "");
    server->engine_stats.input_db = -110;
    assert_string_equal(problem_at(server, 40, "input"), "The input is silent");
}

static void an_overridden_key_is_named_for_ten_minutes(void **state)
{
    struct server *server = *state;
    server->settings.numbers[PARAM_TERRAIN_SPEED] = 5;
    warnings_note_resume(server);
    assert_non_null(strstr(problem_at(server, 599, "overridden"), "/terrain/speed"));
    assert_string_equal(problem_at(server, 601, "overridden"), "");
}

static void the_input_may_pause_for_ten_seconds(void **state)
{
    struct server *server = *state;
    server->live_stats.state = JACK_RUNNING;
    server->live_stats.input_connections = 2;
    server->engine_stats.input_db = -20;
    assert_string_equal(problem_at(server, 100, "input"), "");
    server->engine_stats.input_db = -120;
    assert_string_equal(problem_at(server, 109, "input"), "");
    assert_string_equal(problem_at(server, 111, "input"), "The input is silent");
    server->engine_stats.input_db = -20;
    assert_string_equal(problem_at(server, 112, "input"), "");
}

#define WITH_SERVER(test) cmocka_unit_test_setup_teardown(test, make_server, free_server)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_SERVER(each_counter_is_warned_of_for_a_minute),
        WITH_SERVER(a_rise_prolongs_its_warning_and_a_rest_starts_the_count_anew),
        WITH_SERVER(a_quiet_room_is_no_fault_but_a_dead_microphone_is),
        WITH_SERVER(an_overridden_key_is_named_for_ten_minutes),
        WITH_SERVER(the_input_may_pause_for_ten_seconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
