/* Who takes a stream, and that a costly one is worked out only for them. */
#include "engine/engine.h"
#include "send/router.h"
#include "support/unit.h"

#include <math.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "schema/command.h"

static struct destination *add_destination(struct router *router, enum destination_kind kind,
                                           const char *prefixes)
{
    struct filter filter = {0};
    struct error error;
    assert_true(filter_add(&filter, prefixes, &error));
    struct destination *destination = destination_new(kind, &filter);
    assert_non_null(destination);
    router_add(router, destination);
    return destination;
}

static void demand_follows_filters_and_maps(void **state)
{
    (void)state;
    static struct router router;
    static struct settings settings;
    static struct rewrite rewrite = {.mapped_only = true};
    const struct server_time time = {.rate_hz = 48000};
    const bool *taken = router.demand.taken;
    struct error error;
    assert_true(router_init(&router, &settings, &time, -1));

    add_destination(&router, DESTINATION_LOG, "/beat");
    assert_true(taken[SENT_BEAT_BPM]);
    assert_false(taken[SENT_AUDIO_LOUDNESS]);

    struct destination *subscriber = add_destination(&router, DESTINATION_SUBSCRIPTION, "/audio");
    assert_true(taken[SENT_AUDIO_LOUDNESS]);
    router_remove(&router, subscriber);
    assert_false(taken[SENT_AUDIO_LOUDNESS]);

    add_destination(&router, DESTINATION_TARGET, "/audio")->rewrite = &rewrite;
    assert_true(mapping_parse(&rewrite.mapping, "/audio/spectrum/3 /a, /day/phase /b", &error));
    router_note_demand(&router);
    assert_true(taken[SENT_AUDIO_SPECTRUM]);
    assert_false(taken[SENT_AUDIO_LOUDNESS]);
    assert_false(taken[SENT_DAY_PHASE]); /* the filter comes first */

    rewrite.mapped_only = false;
    router_note_demand(&router);
    assert_true(taken[SENT_AUDIO_LOUDNESS]);
    router_clear(&router);
}

static void demand_tells_one_input_from_another(void **state)
{
    (void)state;
    static struct router router;
    static struct settings settings = {.names[SCOPE_INPUT] = {"drums", "lead", "bass"}};
    const struct server_time time = {.rate_hz = 48000};
    assert_true(router_init(&router, &settings, &time, -1));

    add_destination(&router, DESTINATION_LOG, "/input/drums/band, /input/lead/pitch");
    assert_memory_equal(router.demand.inputs, ((bool[INPUTS_MAX]){[0] = true}), INPUTS_MAX);
    assert_memory_equal(router.demand.input_pitches, ((bool[INPUTS_MAX]){[1] = true}), INPUTS_MAX);

    add_destination(&router, DESTINATION_SUBSCRIPTION, "/input");
    assert_true(router.demand.inputs[2] && router.demand.input_pitches[2]);
    assert_false(router.demand.inputs[3]);
    router_clear(&router);
}

static void take_loudness(struct engine *engine, bool taken)
{
    struct command command = {.id = COMMAND_DEMAND};
    command.demand.taken[SENT_AUDIO_LOUDNESS] = taken;
    engine_handle_command(engine, &command);
}

/* Plays a fifth of a second of a tone of about 1 kHz. Returns the last loudness, or NAN for none.
 */
static float play(struct engine *engine, struct ring *events, float gain)
{
    const int frames = engine_hop_frames(engine);
    float tone[HOP_FRAMES_MAX], lufs = NAN;
    for (int i = 0; i < frames; i++)
        tone[i] = gain * (float)cos(2 * M_PI * i / frames * 1000 / HOPS_PER_SECOND);
    for (int hop_index = 0; hop_index < HOPS_PER_SECOND / 5; hop_index++) {
        engine_hop(engine, tone, tone);
        for (struct event event; ring_pop(events, &event);)
            if (event.kind == EVENT_MESSAGE && event.sent == SENT_AUDIO_LOUDNESS)
                lufs = event.numbers[0];
    }
    return lufs;
}

static void loudness_is_measured_only_while_it_is_taken(void **state)
{
    (void)state;
    static struct settings settings;
    static struct pools pools;
    static struct engine_stats engine_stats;
    static struct engine_config engine_config = {.settings = &settings, .pools = &pools};
    settings_init(&settings);
    struct ring *events = ring_new(sizeof(struct event), EVENT_RING_ITEMS);
    struct ring *cues = ring_new(sizeof(struct cue), CUE_RING_ITEMS);
    struct engine *engine =
        engine_new(&engine_config, 48000, (struct engine_outputs){events, cues, &engine_stats});
    assert_non_null(engine);

    assert_true(isnan(play(engine, events, 1)));
    take_loudness(engine, true);
    assert_true(fabsf(play(engine, events, 0.1f) + 20) < 0.1f);

    take_loudness(engine, false);
    assert_true(isnan(play(engine, events, 1)));
    take_loudness(engine, true);
    assert_true(play(engine, events, 0) == -70);

    struct engine *successor = engine_at_rate(engine, 96000);
    assert_non_null(successor);
    assert_true(fabsf(play(successor, events, 0.01f) + 40) < 0.1f);

    engine_free(successor);
    engine_free(engine);
    ring_free(events);
    ring_free(cues);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(demand_follows_filters_and_maps),
        cmocka_unit_test(demand_tells_one_input_from_another),
        cmocka_unit_test(loudness_is_measured_only_while_it_is_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
