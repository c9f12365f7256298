/* Listens to each hop of input, and sends what was heard. */
#include "base/numbers.h"
#include "engine/part.h"

struct hearing {
    float power, peak_db;
};

static void hearing_step(void *self, struct moment *moment, struct outbox *outbox)
{
    (void)outbox;
    struct hearing *hearing = self;
    struct heard *heard = &moment->heard;
    float sum = 0;
    for (int i = 0; i < moment->hop_frames; i++) {
        float sample = (moment->input[0][i] + moment->input[1][i]) / 2;
        sum += sample * sample;
    }
    hearing->power = lerp(hearing->power, sum / moment->hop_frames, 0.03f);
    heard->level_db = gain_to_db(sqrtf(hearing->power));
    heard->active = heard->level_db > settings_number(moment->settings, PARAM_AUDIO_GATE_DB);
    hearing->peak_db = MAX(heard->level_db, MAX(hearing->peak_db - 0.03f, -40));
    heard->level = heard->active ? db_to_gain(heard->level_db - hearing->peak_db) : 0;
    heard->energy = lerp(heard->energy, heard->level, 1.0f / (3 * HOPS_PER_SECOND));
}

static void hearing_stream(void *self, const struct moment *moment, int64_t frame,
                           struct outbox *outbox)
{
    (void)self;
    OUTBOX_SEND(outbox, SENT_AUDIO_ACTIVE, frame, moment->heard.active);
    OUTBOX_SEND(outbox, SENT_AUDIO_LEVEL, frame, moment->heard.level);
    OUTBOX_SEND(outbox, SENT_AUDIO_ENERGY, frame, moment->heard.energy);
}

const struct part hearing_part = {
    .bytes = sizeof(struct hearing), .step = hearing_step, .stream = hearing_stream};
