#include "mixer/binaural.h"

void binaural_init(struct binaural *binaural, const struct head_filters *head)
{
    binaural->bus.lines = binaural->lines;
    binaural->head = *head;
}

static void filter_line(struct binaural *binaural, const struct stage *stage, int line, float *ear)
{
    const int taps = binaural->head.taps, quantum = stage->quantum;
    int *frames_to_ring = &binaural->frames_to_ring[line];
    *frames_to_ring = binaural->bus.used & line_bit(line) ? taps : *frames_to_ring - quantum;
    if (*frames_to_ring > 0)
        binaural->ringing |= line_bit(line);

    float *recent = binaural->recent[line];
    memcpy(recent + taps, bus_open(&binaural->bus, line), quantum * sizeof *recent);
    stage->kernels->convolve(binaural->head.responses[line % EAR_LINES][line / EAR_LINES], taps,
                             recent + taps, ear, quantum);
    memmove(recent, recent + quantum, taps * sizeof *recent);
}

void binaural_render(struct binaural *binaural, const struct stage *stage, struct bus *ears)
{
    uint64_t lines = binaural->bus.used | binaural->ringing;
    binaural->ringing = 0;
    while (lines) {
        const int line = lines_take(&lines);
        float *ear = bus_open(ears, line / EAR_LINES);
        if (line % EAR_LINES == EAR_DIRECT_LINE)
            stage->kernels->add(binaural->lines[line], (struct slope){1}, ear, stage->quantum);
        else
            filter_line(binaural, stage, line, ear);
    }
    binaural->bus.used = 0;
}
