#include "analysis/drums.h"

static const float LEAST_CHANCES[DRUM_COUNT] = {[DRUM_SNARE] = 0.22f, [DRUM_HAT] = 0.4f};
static const float PEAK_FALL = 0.994f; /* a frame: half in 2.3 s */
enum { REST_FRAMES = 4 };

static float frame_amplitude(const struct network_input *input, enum drum drum)
{
    float power = 0;
    for (int hop = 0; hop < HOPS_PER_FRAME; hop++)
        power = MAX(power, input->drum_powers[hop][drum]);
    return sqrtf(power);
}

void drums_step(struct drums *drums, const struct opinion *opinion,
                const struct network_input *input, struct heard *heard)
{
    for (enum drum drum = DRUM_SNARE; drum < DRUM_COUNT; drum++) {
        const float now = frame_amplitude(input, drum);
        const float amplitude = MAX(now, drums->each[drum].amplitude);
        drums->each[drum].amplitude = now;
        drums->each[drum].peak *= PEAK_FALL;
        drums->each[drum].rest_frames = MAX(drums->each[drum].rest_frames - 1, 0);
        if (opinion->drums[drum] < LEAST_CHANCES[drum] || drums->each[drum].rest_frames > 0 ||
            !heard->active || amplitude == 0)
            continue;
        drums->each[drum].rest_frames = REST_FRAMES;
        drums->each[drum].peak = MAX(drums->each[drum].peak, amplitude);
        heard->hits[HIT_KICK + drum] = sqrtf(amplitude / drums->each[drum].peak);
    }
}
