/* Short-term loudness of both inputs, measured while anyone takes it.
 *
 * libebur128's own short-term call sums 3 s of samples each time. So it is asked for each hop
 * alone, and the hops' powers are averaged here. */

#include "base/libebur128.h"
#include "base/numbers.h"
#include "engine/part.h"

enum {
    WINDOW_HOPS = 3 * HOPS_PER_SECOND,
    HOP_MS = 1000 / HOPS_PER_SECOND,
    /* The weighting filter has died away after so much silence. */
    RINGING_HOPS = HOPS_PER_SECOND / 10,
};

struct loudness {
    ebur128_state *meter;
    int count, next; /* of the powers: fewer than a window for the first 3 s */
    float powers[WINDOW_HOPS];
};

static bool loudness_create(void *self, struct hop *hop)
{
    struct loudness *loudness = self;
    loudness->meter = ebur128_init(2, hop->rate_hz, EBUR128_MODE_M);
    return loudness->meter != NULL;
}

static void loudness_destroy(void *self)
{
    struct loudness *loudness = self;
    if (loudness->meter)
        ebur128_destroy(&loudness->meter);
}

static void measure(struct loudness *loudness, const struct hop *hop)
{
    float frames[HOP_FRAMES_MAX][2];
    for (int i = 0; i < hop->hop_frames; i++) {
        frames[i][0] = hop->input[0][i];
        frames[i][1] = hop->input[1][i];
    }
    double lufs = -HUGE_VAL;
    ebur128_add_frames_float(loudness->meter, (const float *)frames, hop->hop_frames);
    ebur128_loudness_window(loudness->meter, HOP_MS, &lufs);
    loudness->powers[loudness->next] = (float)pow(10, lufs / 10);
    loudness->next = (loudness->next + 1) % WINDOW_HOPS;
    loudness->count = MIN(loudness->count + 1, WINDOW_HOPS);
}

/* So that whoever takes the stream next hears nothing of the past. */
static void forget(struct loudness *loudness, const struct hop *hop)
{
    const float silence[2 * HOP_FRAMES_MAX] = {0};
    for (int age = 0; age < RINGING_HOPS; age++)
        ebur128_add_frames_float(loudness->meter, silence, hop->hop_frames);
    loudness->count = loudness->next = 0;
}

static void loudness_step(void *self, struct hop *hop, struct outbox *outbox)
{
    (void)outbox;
    struct loudness *loudness = self;
    if (hop->demand.taken[SENT_AUDIO_LOUDNESS])
        measure(loudness, hop);
    else if (loudness->count > 0)
        forget(loudness, hop);
}

static void loudness_stream(void *self, const struct hop *hop, int64_t frame, struct outbox *outbox)
{
    (void)hop;
    const struct loudness *loudness = self;
    const struct sent_row *row = &sent_rows[SENT_AUDIO_LOUDNESS];
    if (loudness->count == 0)
        return;
    double sum = 0;
    for (int age = 0; age < loudness->count; age++)
        sum += loudness->powers[age];
    const float lufs = (float)(10 * log10(sum / loudness->count));
    OUTBOX_SEND(outbox, SENT_AUDIO_LOUDNESS, frame, CLAMP(lufs, row->min, row->max));
}

const struct part loudness_part = {.bytes = sizeof(struct loudness),
                                   .create = loudness_create,
                                   .destroy = loudness_destroy,
                                   .step = loudness_step,
                                   .stream = loudness_stream};
