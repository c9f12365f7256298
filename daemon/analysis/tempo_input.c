#include "analysis/tempo_input.h"

enum { FRAMES_PER_SECOND = SLICES_PER_SECOND / SLICES_PER_FRAME };

static const float MULTIPLES[TEMPO_MULTIPLES] = {1 / 4.0f, 1 / 3.0f, 1 / 2.0f, 2 / 3.0f, 3 / 4.0f,
                                                 1,        1.5f,     2,        3,        4};
static const float MEAN_MEMORY_S = 1.5f, ECHO_MEMORY_S = 8;
static const float ECHO_GAIN = 3;       /* brings a usual echo near to 1 */
static const float LEAST_POWER = 0.01f; /* a signal that hardly moves has no echo */
static const float USUAL_PERIOD = 54;   /* 111 BPM */

enum { BASS_END = 5, LOW_END = 12, HIGH_END = 26, BASS_OCTAVES = 2 };

static void gather_signals(const struct network_frame *frame, const struct opinion *opinion,
                           float signals[TEMPO_SIGNALS])
{
    /* Training hides the first six together, so that the others can do without the network. */
    const float all[TEMPO_SIGNALS] = {
        opinion->beat,
        opinion->former_beat,
        opinion->phase_cosine,
        opinion->drums[DRUM_KICK],
        opinion->drums[DRUM_SNARE],
        opinion->drums[DRUM_HAT],
        frame->novelties[0].evidence + frame->novelties[1].evidence,
        frame->novelties[0].contrast + frame->novelties[1].contrast,
        sum_of(frame->rises, BASS_END),
        sum_of(frame->rises + BASS_END, LOW_END - BASS_END),
        sum_of(frame->rises + LOW_END, HIGH_END - LOW_END),
        sum_of(frame->rises + HIGH_END, INPUT_BANDS - HIGH_END),
        sum_of(frame->new_notes, BASS_OCTAVES),
        sum_of(frame->new_notes + BASS_OCTAVES, OCTAVES - BASS_OCTAVES),
        frame->bass_moves[0],
        frame->chroma_moves[0],
    };
    memcpy(signals, all, sizeof all);
}

ALWAYS_INLINE void correlate(float (*restrict sums)[TEMPO_SIGNALS],
                             float (*restrict past)[TEMPO_SIGNALS], int lags,
                             const float *restrict signals, float keep)
{
    for (int lag = 0; lag < lags; lag++)
        for (int signal = 0; signal < TEMPO_SIGNALS; signal++)
            sums[lag][signal] = sums[lag][signal] * keep + signals[signal] * past[lag][signal];
}

VECTORISED static void add_signals(struct tempo_input *input, const float signals[TEMPO_SIGNALS],
                                   float keep)
{
    input->newest = (input->newest + TEMPO_LAGS - 1) % TEMPO_LAGS;
    memcpy(input->past[input->newest], signals, sizeof input->past[0]);
    const int before_wrap = TEMPO_LAGS - input->newest;
    correlate(input->sums, input->past + input->newest, before_wrap, signals, keep);
    correlate(input->sums + before_wrap, input->past, input->newest, signals, keep);
}

void tempo_input_frame(struct tempo_input *input, const struct network_frame *frame,
                       const struct opinion *opinion, float forget_hz)
{
    float signals[TEMPO_SIGNALS];
    gather_signals(frame, opinion, signals);
    const float share = mean_share(MEAN_MEMORY_S / SLICES_PER_FRAME, input->frames++);
    for (int signal = 0; signal < TEMPO_SIGNALS; signal++) {
        input->means[signal] = lerp(input->means[signal], signals[signal], share);
        signals[signal] -= input->means[signal];
    }
    add_signals(input, signals, 1 - (1 / ECHO_MEMORY_S + forget_hz) / FRAMES_PER_SECOND);
}

void tempo_input_keep_last_second(struct tempo_input *input)
{
    float kept[FRAMES_PER_SECOND][TEMPO_SIGNALS];
    for (int age = 0; age < FRAMES_PER_SECOND; age++)
        memcpy(kept[age], input->past[(input->newest + age) % TEMPO_LAGS], sizeof kept[0]);
    memset(input->past, 0, sizeof input->past);
    memset(input->sums, 0, sizeof input->sums);
    for (int age = FRAMES_PER_SECOND - 1; age >= 0; age--)
        add_signals(input, kept[age], 1);
}

VECTORISED void tempo_input_row(const struct tempo_input *restrict input, int period,
                                struct tempo_row *restrict row)
{
    float scales[TEMPO_SIGNALS];
    for (int signal = 0; signal < TEMPO_SIGNALS; signal++)
        scales[signal] = ECHO_GAIN / (input->sums[0][signal] + LEAST_POWER);
    for (int multiple = 0; multiple < TEMPO_MULTIPLES; multiple++) {
        const float lag = MULTIPLES[multiple] * (float)period / SLICES_PER_FRAME;
        const int whole = (int)lag;
        const float *shorter = input->sums[whole], *longer = input->sums[whole + 1];
        for (int signal = 0; signal < TEMPO_SIGNALS; signal++)
            row->echoes[multiple][signal] =
                scales[signal] * lerp(shorter[signal], longer[signal], lag - (float)whole);
    }
    row->octaves = quick_log((float)period / USUAL_PERIOD) * (float)M_LOG2E;
    row->octaves_squared = row->octaves * row->octaves;
}
