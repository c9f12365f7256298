/* Listens to each hop of input, and sends what was heard. */
#include "base/numbers.h"
#include "engine/part.h"
#include "listen/listener.h"

static const float DROP_PULSE_TIMES = 10;

struct hearing {
    struct listener *listener;
    struct listen_options options;
    struct {
        int count;
        float strength;
        int64_t frame;
    } last_hits[HIT_COUNT];
};

static bool hearing_create(void *self, struct moment *moment)
{
    struct hearing *hearing = self;
    hearing->listener = listener_new(moment->rate_hz, moment->hop_frames);
    return hearing->listener != NULL;
}

static void hearing_destroy(void *self)
{
    struct hearing *hearing = self;
    listener_free(hearing->listener);
}

static void hearing_refresh(void *self, struct moment *moment, struct outbox *outbox)
{
    (void)outbox;
    struct hearing *hearing = self;
    const struct settings *settings = moment->settings;
    struct range bpm = settings_range(settings, PARAM_CLOCK_BPM_MIN, PARAM_CLOCK_BPM_MAX);
    hearing->options = (struct listen_options){
        .channel = settings_integer(settings, PARAM_AUDIO_CHANNEL),
        .auto_gain = settings_integer(settings, PARAM_AUDIO_AUTO_GAIN),
        .gate_db = settings_number(settings, PARAM_AUDIO_GATE_DB),
        .attack_s = settings_number(settings, PARAM_AUDIO_ATTACK_MS) / 1000,
        .release_s = settings_number(settings, PARAM_AUDIO_RELEASE_MS) / 1000,
        .energy_s = settings_number(settings, PARAM_AUDIO_ENERGY_TIME),
        .coast_s = settings_number(settings, PARAM_CLOCK_COAST),
        .bpm_min = bpm.low,
        .bpm_max = bpm.high,
        .meter = settings_integer(settings, PARAM_CLOCK_METER)};
}

static void hearing_step(void *self, struct moment *moment, struct outbox *outbox)
{
    struct hearing *hearing = self;
    listener_step(hearing->listener, moment->input, moment->now, &hearing->options, &moment->heard);
    for (int hit = 0; hit < HIT_COUNT; hit++) {
        float strength = moment->heard.hits[hit];
        if (strength == 0)
            continue;
        int count = hearing->last_hits[hit].count;
        hearing->last_hits[hit].count = (count + 1) % COUNTER_WRAP;
        hearing->last_hits[hit].strength = strength;
        hearing->last_hits[hit].frame = moment->now;
        outbox_emit(outbox, &(struct event){.sent = SENT_AUDIO_ONSET + hit,
                                            .frame = moment->now,
                                            .timing = TIMING_HEARD,
                                            .numbers = {strength, count}});
    }
}

static void hearing_stream(void *self, const struct moment *moment, int64_t frame,
                           struct outbox *outbox)
{
    const struct hearing *hearing = self;
    const struct heard *heard = &moment->heard;
    OUTBOX_SEND(outbox, SENT_AUDIO_ACTIVE, frame, heard->active);
    OUTBOX_SEND(outbox, SENT_AUDIO_LEVEL, frame, heard->level);
    OUTBOX_SEND(outbox, SENT_AUDIO_ENERGY, frame, heard->energy);
    OUTBOX_SEND(outbox, SENT_AUDIO_BRIGHTNESS, frame, heard->brightness);
    for (int band = 0; band < BAND_COUNT; band++)
        OUTBOX_SEND(outbox, SENT_AUDIO_BAND_SUB + band, frame, heard->bands[band]);

    float pulse_frames =
        settings_number(moment->settings, PARAM_AUDIO_PULSE_MS) / 1000 * moment->rate_hz;
    for (int hit = 0; hit < HIT_COUNT; hit++) {
        float age = (float)(frame - hearing->last_hits[hit].frame) / pulse_frames;
        age /= hit == HIT_DROP ? DROP_PULSE_TIMES : 1;
        OUTBOX_SEND(outbox, SENT_AUDIO_PULSE_ONSET + hit, frame,
                    age < 10 ? hearing->last_hits[hit].strength * expf(-MAX(age, 0)) : 0);
    }
}

const struct part hearing_part = {.bytes = sizeof(struct hearing),
                                  .create = hearing_create,
                                  .destroy = hearing_destroy,
                                  .refresh = hearing_refresh,
                                  .step = hearing_step,
                                  .stream = hearing_stream};
