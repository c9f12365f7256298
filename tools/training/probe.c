/* The daemon's own listening, for Python to call, so that training and playing cannot disagree.
 * The linker's --wrap lets it keep what the network is shown. With WITHOUT_NETWORK this file stands
 * in for the network and gives no opinion, which leaves the beats to the tracker's other cues. */
#include "analysis/analyser.h"
#include "analysis/network.h"
#include "analysis/tempo.h"

enum { RATE_HZ = 24000, HOP_FRAMES = RATE_HZ / HOPS_PER_SECOND };

/* A row for each hop. */
struct report {
    float has_frame;
    float place, meter; /* of a beat that is sent in this hop, from 1; else 0 */
    float drums[DRUM_COUNT];
    float music;
};

int probe_inputs(void);
bool probe_listen(const float *samples, int hops, struct report *reports,
                  struct network_frame *frames);
bool probe_activities(const struct network_frame *frames, int count, float *rows);
int probe_tempo_inputs(void);
bool probe_tempo_rows(const struct network_frame *frames, float period, const int *ends, int looks,
                      struct tempo_row (*rows)[PERIOD_COUNT]);

static struct network_frame *next_frame;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
void __real_network_step(struct network *network, const struct network_frame *frame,
                         struct opinion *opinion);
void __wrap_network_step(struct network *network, const struct network_frame *frame,
                         struct opinion *opinion);

void __wrap_network_step(struct network *network, const struct network_frame *frame,
                         struct opinion *opinion)
{
    *next_frame++ = *frame;
    __real_network_step(network, frame, opinion);
}
// NOLINTEND(bugprone-reserved-identifier)

#ifdef WITHOUT_NETWORK
struct network {
    char unused;
};

struct network *network_new(void)
{
    return calloc(1, sizeof(struct network));
}

void network_free(struct network *network)
{
    free(network);
}

void network_clear(struct network *network)
{
    (void)network;
}

void network_step(struct network *network, const struct network_frame *frame,
                  struct opinion *opinion)
{
    (void)network;
    (void)frame;
    *opinion = (struct opinion){0};
}
#endif

int probe_inputs(void)
{
    return NETWORK_INPUTS;
}

/* Like the clock, this sends a beat that is only just past, but not one close after another. */
static void report_beat(const struct grid *grid, int64_t now, int64_t *last, struct report *report)
{
    const double late_frames = 0.04 * RATE_HZ, rest_beats = 0.4;
    if (!grid->running || (double)(now - *last) < rest_beats * grid->beat_frames)
        return;
    const double beats = grid_frames_to(grid, now + HOP_FRAMES / 2) / grid->beat_frames;
    if ((beats - floor(beats)) * grid->beat_frames > late_frames)
        return;
    const int64_t number = grid->number + (int64_t)floor(beats);
    report->place = (float)((number % grid->meter + grid->meter) % grid->meter + 1);
    report->meter = (float)grid->meter;
    *last = now;
}

/* `reports` starts zeroed. `frames` has room for one in every HOPS_PER_FRAME hops. */
bool probe_listen(const float *samples, int hops, struct report *reports,
                  struct network_frame *frames)
{
    const struct listen_options options = {.channel = AUDIO_CHANNEL_LEFT,
                                           .auto_gain = true,
                                           .gate_db = -55,
                                           .energy_s = 3,
                                           .coast_s = 2,
                                           .bpm_min = 55,
                                           .bpm_max = 215};
    struct analyser *analyser = analyser_new(RATE_HZ, HOP_FRAMES);
    if (!analyser)
        return false;
    cpu_flush_denormals();
    struct heard heard = {0};
    int64_t last_beat = 0;
    next_frame = frames;
    for (int64_t hop = 0; hop < hops; hop++) {
        const float *const input[2] = {samples + hop * HOP_FRAMES, samples + hop * HOP_FRAMES};
        const struct network_frame *before = next_frame;
        analyser_step(analyser, input, (hop + 1) * HOP_FRAMES, &options, &heard);
        if (next_frame != before)
            reports[hop].has_frame = 1;
        report_beat(&heard.grid, (hop + 1) * HOP_FRAMES, &last_beat, &reports[hop]);
        memcpy(reports[hop].drums, heard.hits + HIT_KICK, sizeof reports[hop].drums);
        reports[hop].music = heard.music;
    }
    analyser_free(analyser);
    return true;
}

bool probe_activities(const struct network_frame *frames, int count, float *rows)
{
    struct network *network = network_new();
    if (!network)
        return false;
    cpu_flush_denormals();
    for (int i = 0; i < count; i++) {
        struct opinion opinion;
        __real_network_step(network, &frames[i], &opinion);
        network_copy_activities(network, rows + i * network_activity_count());
    }
    network_free(network);
    return true;
}

int probe_tempo_inputs(void)
{
    return TEMPO_INPUTS;
}

/* Plays frames to the tempo stage, which is told that the tracker follows `period`, in slices. Each
 * look is taken when as many frames have been played as its end says. */
bool probe_tempo_rows(const struct network_frame *frames, float period, const int *ends, int looks,
                      struct tempo_row (*rows)[PERIOD_COUNT])
{
    static const float no_penalties[PERIOD_COUNT];
    struct tempo tempo = {0};
    struct network *network = network_new();
    if (!network)
        return false;
    cpu_flush_denormals();
    const struct network_frame *frame = frames;
    for (int look = 0; look < looks; look++) {
        for (; frame < frames + ends[look]; frame++) {
            struct opinion opinion;
            __real_network_step(network, frame, &opinion);
            for (int slice = 0; slice < SLICES_PER_FRAME; slice++) {
                const struct novelty novelty = {.onset = frame->novelties[slice].onset,
                                                .contrast = frame->novelties[slice].contrast};
                tempo_step(&tempo, &novelty, slice == SLICES_PER_FRAME - 1 ? frame : NULL, &opinion,
                           period, no_penalties);
            }
        }
        for (int i = 0; i < PERIOD_COUNT; i++)
            tempo_input_row(&tempo.input, PERIOD_MIN + i, &rows[look][i]);
    }
    network_free(network);
    return true;
}
