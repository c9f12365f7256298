/* Times the mixer with 256 pitched clip voices that all feed the reverb, at period 128 and 48 kHz.
 *
 *     mixer_load LAYOUT SEMITONES SECONDS still|moving
 *
 * Pitches are spread evenly over SEMITONES either way. It prints the CPU time of a voice-sample in
 * nanoseconds, then the median and the 99.9th percentile of a call as a percentage of the period.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/cpu.h"
#include "base/numbers.h"
#include "base/random.h"
#include "files/sofa.h"
#include "mixer/mixer.h"

enum {
    RATE_HZ = 48000,
    PERIOD = 128,
    CLIPS = 16,
    CLIP_FRAMES = 4 * RATE_HZ,
    FADE_FRAMES = 240,
    MOVE_PERIODS = 8,
    LEAD_FRAMES = 2400,
    PERIODS_MAX = 600 * RATE_HZ / PERIOD,
};

struct player {
    struct cue cue;
    int64_t next_frame;
};

struct load {
    float samples[CLIPS][CLIP_FRAMES + 2 * CLIP_GUARD_FRAMES];
    struct clip clips[CLIPS];
    struct player players[VOICES_MAX];
    struct settings settings;
    float outputs[CHANNELS_MAX][PERIOD];
    double seconds[PERIODS_MAX];
};

static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void make_players(struct load *load, float semitones)
{
    struct random random = random_stream(1, "load");
    for (int i = 0; i < CLIPS; i++) {
        float *samples = load->samples[i] + CLIP_GUARD_FRAMES;
        for (int frame = 0; frame < CLIP_FRAMES; frame++)
            samples[frame] = random_between(&random, -0.5f, 0.5f);
        load->clips[i] = (struct clip){.channels = {samples}, .frames = CLIP_FRAMES};
    }
    for (int i = 0; i < VOICES_MAX; i++) {
        const double pitch = semitones * (2.0 * i / (VOICES_MAX - 1) - 1);
        struct cue *cue = &load->players[i].cue;
        *cue = (struct cue){.kind = CUE_CLIP,
                            .voice_index = i,
                            .gain = 0.05f,
                            .send = 1,
                            .clip = {.clip = &load->clips[i % CLIPS],
                                     .first_frame = random_below(&random, CLIP_FRAMES),
                                     .speed = exp2(pitch / 12),
                                     .fade_in_frames = FADE_FRAMES,
                                     .fade_out_frames = FADE_FRAMES}};
        for (int axis = 0; axis < 3; axis++)
            cue->place[axis] = random_between(&random, -20, 20);
    }
}

/* Starts the clip again as it ends, and takes a moving voice round the listener. */
static void cue_player(struct player *player, int64_t frame, bool move, struct ring *cues)
{
    struct cue *cue = &player->cue;
    if (player->next_frame <= frame + LEAD_FRAMES) {
        cue->frame = player->next_frame;
        cue->serial++;
        ring_push(cues, cue);
        player->next_frame +=
            (int64_t)ceil((CLIP_FRAMES - cue->clip.first_frame) / cue->clip.speed);
        cue->clip.first_frame = 0;
    }
    if (move) {
        const float turn = 0.03f;
        cue->place[AXIS_RIGHT] += turn * cue->place[AXIS_AHEAD];
        cue->place[AXIS_AHEAD] -= turn * cue->place[AXIS_RIGHT];
        struct cue moved = *cue;
        moved.kind = CUE_MOVE;
        moved.frame = frame + LEAD_FRAMES;
        ring_push(cues, &moved);
    }
}

static void run(struct load *load, struct mixer *mixer, struct ring *cues, int periods, bool moving)
{
    float *outputs[CHANNELS_MAX];
    for (int channel = 0; channel < CHANNELS_MAX; channel++)
        outputs[channel] = load->outputs[channel];
    const struct cue master = {.kind = CUE_MASTER,
                               .master = {.gains = {[STEM_CLIPS] = 1},
                                          .law = {.rolloff_db = 3, .air_distance_m = 40},
                                          .reverb_gain = 0.25f,
                                          .reverb_time_s = 1.2f}};
    ring_push(cues, &master);
    double total = 0;
    for (int period = 0; period < periods; period++) {
        for (int i = 0; i < VOICES_MAX; i++)
            cue_player(&load->players[i], (int64_t)period * PERIOD,
                       moving && period % MOVE_PERIODS == 0, cues);
        const double start = cpu_seconds();
        mixer_run(mixer, cues, NULL, NULL, outputs, PERIOD);
        total += load->seconds[period] = cpu_seconds() - start;
    }
    qsort(load->seconds, periods, sizeof load->seconds[0], compare_doubles);
    const double percent = 100.0 * RATE_HZ / PERIOD;
    printf("%.4f %.3f %.3f\n", total * 1e9 / periods / PERIOD / VOICES_MAX,
           load->seconds[periods / 2] * percent, load->seconds[periods * 999 / 1000] * percent);
}

static bool choose_layout(struct settings *settings, const char *wanted, struct error *error)
{
    char name[NAME_SIZE];
    settings_init(settings);
    for (int i = 0; parameter_choice_name(parameter_of_slot(PARAM_MIX_LAYOUT), i, name); i++)
        if (!strcmp(name, wanted)) {
            settings->numbers[PARAM_MIX_LAYOUT] = (float)i;
            return true;
        }
    return error_set(error, "there is no layout %s", wanted);
}

int main(int count, char **words)
{
    static struct load load;
    struct layout layout;
    struct hrtf *hrtf;
    struct error error = {"usage: mixer_load LAYOUT SEMITONES SECONDS still|moving"};
    int slot;
    if (count != 5 || !choose_layout(&load.settings, words[1], &error) ||
        !layout_init(&layout, &load.settings, &slot, &error) ||
        !sofa_load(&load.settings, &layout, RATE_HZ, &hrtf, &error)) {
        fprintf(stderr, "%s\n", error.text);
        return 1;
    }
    struct mixer *mixer = mixer_new(&layout, hrtf, RATE_HZ, 0, 0);
    struct ring *cues = ring_new(sizeof(struct cue), 1024);
    const double periods = strtod(words[3], NULL) * RATE_HZ / PERIOD;
    const bool ready = mixer && cues;
    cpu_flush_denormals();
    make_players(&load, strtof(words[2], NULL));
    if (ready)
        run(&load, mixer, cues, (int)CLAMP(periods, 1, PERIODS_MAX), !strcmp(words[4], "moving"));
    ring_free(cues);
    mixer_free(mixer);
    sofa_free(hrtf);
    return !ready;
}
