/* A stream: a crowd of bubbles of all sizes, which come in gushes, over the rush of the water. */
#include "mixer/generators/kinds.h"

#define GAIN 0.02f

void stream_step(struct stream *stream, struct synth *synth)
{
    static const struct band rush[BANDS] = {
        {.hz = 220, .q = 0.7f, .gain = 0.3f},
        {.hz = 750, .q = 3, .gain = 0.5f, .grains_per_s = 900},
        {.hz = 1700, .q = 3, .gain = 0.5f, .grains_per_s = 1200},
        {.hz = 4200, .q = 0.9f, .gain = 0.45f, .grains_per_s = 3000},
    };
    const float flow = 1 + 0.12f * synth_wander(synth, &stream->flow, 0.15f);
    const float depth = 1 + 0.15f * synth_wander(synth, &stream->bed, 0.04f);
    const float gush = 1 + 0.8f * synth_wander(synth, &stream->gush, 7);

    for (int side = 0; side < SIDES; side++)
        for (int i = 0; i < BANDS; i++) {
            const float splash = synth_wander(synth, &stream->splash[side][i], 22);
            struct band *band = &synth->bands.wanted[side][i];
            *band = rush[i];
            band->hz *= (1 + 0.3f * splash) / depth;
            band->gain *= GAIN * flow * (0.6f + 0.8f * synth->strength) * (1 - 0.3f * splash);
        }
    const float bubbles_per_s = flow * gush * (70 + 160 * synth->strength);
    for (int bubbles = synth_events(synth, bubbles_per_s); bubbles > 0; bubbles--) {
        const float hz = synth_ratio_between(synth, 450, 4500) / depth;
        const float size = random_unit(&synth->random);
        synth_bubble(synth, hz, GAIN * (1.5f + 9 * size * size * size));
    }
}
