#include "mixer/delay_line.h"

#include <assert.h>
#include <string.h>

#include "base/numbers.h"

static bool is_prime(int number)
{
    for (int divisor = 2; divisor * divisor <= number; divisor++)
        if (number % divisor == 0)
            return false;
    return true;
}

int delay_line_frames(float delay_ms, int rate_hz)
{
    int frames = MAX((int)(delay_ms * (float)rate_hz / 1000), 2);
    while (!is_prime(frames))
        frames++;
    return frames;
}

void delay_line_init(struct delay_line *line, int frames, float **memory)
{
    *line = (struct delay_line){.samples = *memory, .frames = frames};
    *memory += frames;
}

void delay_line_restart(struct delay_line *line, int frames)
{
    memset(line->samples, 0, frames * sizeof *line->samples);
    line->frames = frames;
    line->oldest = 0;
}

const float *delay_line_read(const struct delay_line *line, float *scratch, int count)
{
    assert(count <= line->frames);
    const int first = line->frames - line->oldest;
    if (count <= first)
        return line->samples + line->oldest;
    memcpy(scratch, line->samples + line->oldest, first * sizeof *scratch);
    memcpy(scratch + first, line->samples, (count - first) * sizeof *scratch);
    return scratch;
}

static void advance(struct delay_line *line, int count)
{
    line->oldest += count;
    if (line->oldest >= line->frames)
        line->oldest -= line->frames;
}

void delay_line_write(struct delay_line *line, const float *in, int count)
{
    assert(count <= line->frames);
    const int first = MIN(count, line->frames - line->oldest);
    memcpy(line->samples + line->oldest, in, first * sizeof *in);
    if (first < count)
        memcpy(line->samples, in + first, (count - first) * sizeof *in);
    advance(line, count);
}

void delay_line_run(struct delay_line *line, float *samples, int count)
{
    for (int done = 0; done < count;) {
        const int span = MIN(count - done, line->frames - line->oldest);
        float *restrict delayed = line->samples + line->oldest, *restrict fresh = samples + done;
        for (int i = 0; i < span; i++) {
            const float oldest = delayed[i];
            delayed[i] = fresh[i];
            fresh[i] = oldest;
        }
        advance(line, span);
        done += span;
    }
}

void delay_line_allpass(struct delay_line *line, const struct kernels *kernels, float feedback,
                        float *samples, int count)
{
    for (int done = 0; done < count;) {
        const int span = MIN(count - done, line->frames - line->oldest);
        kernels->allpass(line->samples + line->oldest, feedback, samples + done, span);
        advance(line, span);
        done += span;
    }
}
