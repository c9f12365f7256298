#include "analysis/network_input.h"

/* The lowest bands are shown one by one, and the others in pairs. */
enum { SINGLE_BANDS = 2 * INPUT_BANDS - FLUX_BANDS, BASS_NOTES = 2 * PITCH_CLASSES };

static const float COMPRESSION = 30, DRUM_COMPRESSION = 3;
static const float ACCENT_MEMORY_S = 0.5f, DRUM_MEMORY_S = 3;
static const float NOTE_SHARES[NOTE_SPANS] = {0.6f, 0.12f, 0.025f}; /* of each new set of notes */

void network_input_hop(struct network_input *input, const struct split *split)
{
    float *powers = input->drum_powers[input->hops++ % HOPS_PER_FRAME];
    memcpy(powers, split->drum_powers, sizeof split->drum_powers);
    /* Not every rate has that octave. */
    powers[DRUM_HAT] = MAX(powers[DRUM_HAT] - split->top_power, 0);
}

static float frame_share(const struct network_input *input, float memory_s)
{
    return mean_share(memory_s / SLICES_PER_FRAME, input->slices / SLICES_PER_FRAME);
}

static void pair_up(const float fine[FLUX_BANDS], float paired[INPUT_BANDS])
{
    memcpy(paired, fine, SINGLE_BANDS * sizeof(float));
    for (int band = SINGLE_BANDS; band < INPUT_BANDS; band++)
        paired[band] = (fine[2 * band - SINGLE_BANDS] + fine[2 * band - SINGLE_BANDS + 1]) / 2;
}

static void show_spectrum(struct network_input *restrict input, const float *restrict bands,
                          float level)
{
    struct network_frame *frame = &input->frame;
    const float gain = COMPRESSION / (level + 1e-9f), share = frame_share(input, ACCENT_MEMORY_S);
    float rises[FLUX_BANDS];
    for (int band = 0; band < FLUX_BANDS; band++) {
        const float now = quick_log(1 + gain * bands[band]);
        rises[band] = MAX(now - input->logs[band], 0);
        input->logs[band] = now;
    }
    pair_up(input->logs, frame->levels);
    pair_up(rises, frame->rises);
    for (int band = 0; band < INPUT_BANDS; band++) {
        frame->accents[band] = MAX(frame->levels[band] - input->usual_levels[band], 0);
        input->usual_levels[band] = lerp(input->usual_levels[band], frame->levels[band], share);
    }
}

static void show_drums(struct network_input *input, float level)
{
    const float share = frame_share(input, DRUM_MEMORY_S) / HOPS_PER_FRAME;
    const float least = 0.03f * level + 1e-9f;
    for (int hop = 0; hop < HOPS_PER_FRAME; hop++) {
        for (int drum = 0; drum < DRUM_COUNT; drum++) {
            const float amplitude = sqrtf(input->drum_powers[hop][drum]);
            input->usual_drums[drum] = lerp(input->usual_drums[drum], amplitude, share);
            input->frame.drums[hop][drum] =
                quick_log(1 + DRUM_COMPRESSION * amplitude / (input->usual_drums[drum] + least));
        }
    }
}

static void fold_octaves(const float notes[HARMONY_BANDS], float chroma[PITCH_CLASSES])
{
    memset(chroma, 0, PITCH_CLASSES * sizeof(float));
    for (int octave = 0; octave < OCTAVES; octave++)
        for (int note = 0; note < PITCH_CLASSES; note++)
            chroma[note] += notes[octave * PITCH_CLASSES + note];
}

static void show_notes(struct network_input *restrict input, const struct chords *restrict chords)
{
    struct network_frame *frame = &input->frame;
    const float *notes = chords->notes;
    float fresh[HARMONY_BANDS], chroma[PITCH_CLASSES], past_chroma[PITCH_CLASSES];
    for (int band = 0; band < HARMONY_BANDS; band++)
        fresh[band] = MAX(notes[band] - input->past_notes[0][band], 0);
    for (int octave = 0; octave < OCTAVES; octave++) {
        frame->notes[octave] = sum_of(notes + octave * PITCH_CLASSES, PITCH_CLASSES);
        frame->new_notes[octave] = sqrtf(sum_of(fresh + octave * PITCH_CLASSES, PITCH_CLASSES));
    }
    fold_octaves(notes, chroma);
    for (int span = 0; span < NOTE_SPANS; span++) {
        float *past = input->past_notes[span];
        fold_octaves(past, past_chroma);
        frame->note_moves[span] = sqrtf(unlikeness(notes, past, HARMONY_BANDS));
        frame->bass_moves[span] = sqrtf(unlikeness(notes, past, BASS_NOTES));
        frame->chroma_moves[span] = sqrtf(unlikeness(chroma, past_chroma, PITCH_CLASSES));
        for (int band = 0; band < HARMONY_BANDS; band++)
            past[band] = lerp(past[band], notes[band], NOTE_SHARES[span]);
    }
    frame->chord_change = chords->change;
}

bool network_input_slice(struct network_input *input, const float bands[FLUX_BANDS],
                         const struct flux *flux, const struct novelty *novelty,
                         const struct chords *chords)
{
    const int slice = (int)(input->slices % SLICES_PER_FRAME);
    input->frame.novelties[slice].evidence = novelty->evidence;
    input->frame.novelties[slice].sustain = novelty->sustain;
    input->frame.novelties[slice].onset = novelty->onset;
    input->frame.novelties[slice].contrast = novelty->contrast;
    if (chords)
        show_notes(input, chords);
    const bool whole = slice == SLICES_PER_FRAME - 1;
    if (whole) {
        show_spectrum(input, bands, flux->level);
        show_drums(input, flux->level);
    }
    input->slices++;
    return whole;
}
