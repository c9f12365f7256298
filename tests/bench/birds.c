/* Prints the CPU time that the bird's voice takes for a sample, in nanoseconds, over the songs of
 * the default eight species: the oscillator and grains, each at its fastest and in portable code.
 */
#include <stdio.h>
#include <time.h>

#include "base/cpu.h"
#include "base/numbers.h"
#include "engine/birds/song.h"
#include "mixer/syrinx.h"

enum { RATE_HZ = 48000, SONGS = 400, PERIOD_FRAMES = 128 };

static double sample_ns(const struct grain *grain, bool portable)
{
    const clock_t start = clock();
    double frames = 0;
    for (uint32_t seed = 0; seed < SONGS; seed++) {
        struct species species;
        struct song song;
        species_init(&species, seed / FAMILY_COUNT, (int)seed % FAMILY_COUNT);
        song_init(&song, &species,
                  &(struct song_request){.key = seed, .limit_s = 6, .rate_hz = RATE_HZ});
        for (struct utterance utterance; song_next(&song, &utterance);) {
            struct syrinx syrinx;
            float out[PERIOD_FRAMES];
            utterance.syllable.grain = *grain;
            syrinx_start(&syrinx, &utterance.syllable, RATE_HZ);
            syrinx.wide &= !portable;
            for (int sung; (sung = syrinx_sing(&syrinx, out, PERIOD_FRAMES)) > 0;)
                frames += sung;
        }
    }
    return (double)(clock() - start) / CLOCKS_PER_SEC * 1e9 / frames;
}

int main(void)
{
    float recording[2 * GRAIN_FRAMES_MAX];
    for (int i = 0; i < COUNT_OF(recording); i++)
        recording[i] = sinf(2 * PI_F * (float)i / 16);
    const struct grain sources[] = {{NULL}, {recording, 240, 15}};
    cpu_flush_denormals();
    for (int i = 0; i < 2 * COUNT_OF(sources); i++)
        printf("%.2f\n", sample_ns(&sources[i / 2], i % 2));
    return 0;
}
