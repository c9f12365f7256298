/* Listens to each named input that something uses, and sends its levels and hits. */
#include "analysis/light_analyser.h"
#include "engine/clean_input.h"
#include "engine/input_use.h"
#include "engine/last_hit.h"
#include "engine/part.h"

enum { INPUT_HITS = HIT_HAT + 1 };

_Static_assert(SENT_INPUT_HAT - SENT_INPUT_ONSET == INPUT_HITS - 1, "a message for each hit");
_Static_assert(SENT_INPUT_BAND_AIR - SENT_INPUT_BAND_SUB == BAND_COUNT - 1, "one for each band");

_Static_assert((int)INPUT_CHANNEL_LEFT == (int)AUDIO_CHANNEL_LEFT &&
                   (int)INPUT_CHANNEL_RIGHT == (int)AUDIO_CHANNEL_RIGHT,
               "both choices of channel are read alike");

struct input {
    char name[NAME_SIZE];
    bool is_heard_by_world;
    enum input_use use;
    struct light_analyser *analyser;
    struct heard heard;
    struct last_hit last_hits[INPUT_HITS];
};

struct inputs {
    int hits_from; /* a member, or -1 */
    struct input members[INPUTS_MAX];
};

/* Every member gets an analyser now, since a reload may bring any of them into being. */
static bool create(void *self, struct hop *hop)
{
    struct inputs *inputs = self;
    for (struct input *input = inputs->members; input < inputs->members + INPUTS_MAX; input++) {
        input->analyser = light_analyser_new(hop->rate_hz, hop->hop_frames);
        if (!input->analyser)
            return false;
    }
    return true;
}

static void destroy(void *self)
{
    struct inputs *inputs = self;
    for (int member = 0; member < INPUTS_MAX; member++)
        light_analyser_free(inputs->members[member].analyser);
}

static void refresh(void *self, struct hop *hop, struct outbox *outbox)
{
    (void)outbox;
    struct inputs *inputs = self;
    inputs->hits_from = settings_input_named_by(hop->settings, PARAM_AUDIO_HITS_FROM);
    for (int member = 0; member < INPUTS_MAX; member++) {
        struct input *input = &inputs->members[member];
        const char *name = hop->settings->names[SCOPE_INPUT][member];
        if (strcmp(input->name, name) != 0)
            input->use = USED_BY_NOBODY;
        memcpy(input->name, name, NAME_SIZE);
        input->is_heard_by_world = input_is_heard_by_world(hop, member);
    }
}

static void restart(struct input *input)
{
    light_analyser_restart(input->analyser);
    input->heard = (struct heard){0};
    memset(input->last_hits, 0, sizeof input->last_hits);
}

static void hear(struct input *input, int member, const struct hop *hop)
{
    const struct settings *settings = hop->settings;
    const struct listen_options options = {
        .channel = settings_integer(settings, PARAM_INPUT_CHANNEL + member),
        .gate_db = settings_number(settings, PARAM_INPUT_GATE_DB + member),
        .auto_gain = settings_integer(settings, PARAM_AUDIO_AUTO_GAIN),
        .attack_s = settings_number(settings, PARAM_AUDIO_ATTACK_MS) / 1000,
        .release_s = settings_number(settings, PARAM_AUDIO_RELEASE_MS) / 1000,
        .energy_s = settings_number(settings, PARAM_AUDIO_ENERGY_TIME)};
    struct clean_hop clean;
    clean_named_input(&clean, hop, member);
    light_analyser_step(input->analyser, clean.channels, &options, &input->heard);
}

static void send_hits(struct input *input, const struct hop *hop, struct outbox *outbox)
{
    for (int hit = 0; hit < INPUT_HITS; hit++) {
        const float strength = input->heard.hits[hit];
        if (strength <= 0)
            continue;
        struct event event = {.sent = SENT_INPUT_ONSET + hit,
                              .frame = hop->now,
                              .timing = TIMING_HEARD,
                              .numbers = {strength, (float)input->last_hits[hit].count}};
        memcpy(event.name, input->name, NAME_SIZE);
        outbox_emit(outbox, &event);
        last_hit_note(&input->last_hits[hit], strength, hop->now);
    }
}

static void step(void *self, struct hop *hop, struct outbox *outbox)
{
    struct inputs *inputs = self;
    for (int member = 0; member < INPUTS_MAX; member++) {
        struct input *input = &inputs->members[member];
        if (!*input->name)
            continue;
        if (input_use_update(&input->use, input->is_heard_by_world, hop->demand.inputs[member]))
            restart(input);
        if (input->use == USED_BY_NOBODY)
            continue;
        hear(input, member, hop);
        send_hits(input, hop, outbox);
    }
    hop->named_hits = inputs->hits_from < 0 ? NULL : inputs->members[inputs->hits_from].heard.hits;
}

static void send_value(struct outbox *outbox, struct event *event, enum sent_id sent, float value)
{
    if (!outbox_wants(outbox, sent))
        return;
    event->sent = sent;
    event->numbers[0] = value;
    outbox_emit(outbox, event);
}

static void stream(void *self, const struct hop *hop, int64_t frame, struct outbox *outbox)
{
    const struct inputs *inputs = self;
    for (int member = 0; member < INPUTS_MAX; member++) {
        const struct input *input = &inputs->members[member];
        if (input->use == USED_BY_NOBODY)
            continue;
        const struct heard *heard = &input->heard;
        struct event event = {.frame = frame};
        memcpy(event.name, input->name, NAME_SIZE);
        send_value(outbox, &event, SENT_INPUT_ACTIVE, heard->active ? 1 : 0);
        send_value(outbox, &event, SENT_INPUT_LEVEL, heard->level);
        send_value(outbox, &event, SENT_INPUT_ENERGY, heard->energy);
        send_value(outbox, &event, SENT_INPUT_BRIGHTNESS, heard->brightness);
        for (int band = 0; band < BAND_COUNT; band++)
            send_value(outbox, &event, SENT_INPUT_BAND_SUB + band, heard->bands[band]);
        for (int hit = 0; hit < INPUT_HITS; hit++)
            send_value(outbox, &event, SENT_INPUT_PULSE_ONSET + hit,
                       last_hit_pulse(&input->last_hits[hit], hit, hop, frame));
    }
}

const struct part inputs_part = {.bytes = sizeof(struct inputs),
                                 .create = create,
                                 .destroy = destroy,
                                 .refresh_on = {"/audio/hits_from"},
                                 .refresh = refresh,
                                 .step = step,
                                 .stream = stream};
