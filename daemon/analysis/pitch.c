#include "analysis/pitch.h"

#include <aubio/aubio.h>

enum { HOPS_PER_LOOK = 4, NOTE_MAX = 127 };

static const float CLEAR_CONFIDENCE = 0.5f;
static const float NO_SILENCE_DB = -200; /* our gate decides, and not aubio's */

struct pitch_detector {
    aubio_pitch_t *yin;
    fvec_t *window, *result;
};

struct pitch_detector *pitch_detector_new(int rate_hz, int hop_frames)
{
    struct pitch_detector *detector = calloc(1, sizeof *detector);
    if (!detector)
        return NULL;
    struct front_end front_end;
    front_end_init(&front_end, rate_hz, hop_frames);
    detector->yin = new_aubio_pitch("yinfast", PITCH_WINDOW, PITCH_WINDOW,
                                    (uint_t)lroundf(front_end.work_rate_hz));
    detector->window = new_fvec(PITCH_WINDOW);
    detector->result = new_fvec(1);
    if (!detector->yin || !detector->window || !detector->result) {
        pitch_detector_free(detector);
        return NULL;
    }
    aubio_pitch_set_unit(detector->yin, "midi");
    aubio_pitch_set_silence(detector->yin, NO_SILENCE_DB);
    return detector;
}

void pitch_detector_free(struct pitch_detector *detector)
{
    if (!detector)
        return;
    if (detector->yin)
        del_aubio_pitch(detector->yin);
    if (detector->window)
        del_fvec(detector->window);
    if (detector->result)
        del_fvec(detector->result);
    free(detector);
}

void pitch_init(struct pitch *pitch, int rate_hz, int hop_frames)
{
    memset(pitch, 0, sizeof *pitch);
    front_end_init(&pitch->front_end, rate_hz, hop_frames);
}

/* YIN compares the first half of its window with the rest. Handing it the newest sample first makes
 * that half the latest sound, so a new note shows sooner. */
static void look(struct pitch *pitch, struct pitch_detector *detector, float gate_db)
{
    float *samples = detector->window->data;
    for (int age = 0; age < PITCH_WINDOW; age++)
        samples[age] = pitch->window[(unsigned)(pitch->oldest - 1 - age) % PITCH_WINDOW];
    const int half = PITCH_WINDOW / 2;
    const float gate = db_to_gain(gate_db);
    pitch->confidence = 0;
    if (dot_of(samples, samples, half) / (float)half <= gate * gate)
        return;
    aubio_pitch_do(detector->yin, detector->window, detector->result);
    const float note = detector->result->data[0];
    const float confidence = aubio_pitch_get_confidence(detector->yin);
    if (!(note > 0 && note <= NOTE_MAX && confidence > 0))
        return;
    pitch->confidence = MIN(confidence, 1);
    if (confidence >= CLEAR_CONFIDENCE)
        pitch->note = note;
}

void pitch_step(struct pitch *pitch, struct pitch_detector *detector, const float *const input[2],
                const struct listen_options *options)
{
    struct split split;
    front_end_mix(&pitch->front_end, input, options->channel);
    front_end_split(&pitch->front_end, &split);
    for (int i = 0; i < split.count; i++)
        pitch->window[(unsigned)(pitch->oldest + i) % PITCH_WINDOW] = split.samples[i];
    pitch->oldest = (pitch->oldest + split.count) % PITCH_WINDOW;
    pitch->hops = (pitch->hops + 1) % HOPS_PER_LOOK;
    if (pitch->hops == 0)
        look(pitch, detector, options->gate_db);
}
