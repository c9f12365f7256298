/* Prints the CPU time that each kind of generator takes at its default strength, in milliseconds
 * for a second of stereo, in the order of their choice. */
#include <stdio.h>
#include <time.h>

#include "base/cpu.h"
#include "mixer/generators/generator.h"

enum { RATE_HZ = 48000, SECONDS = 600, FRAMES = 128 };

static double second_ms(enum POOL_GENERATOR kind)
{
    const float strength = 0.5f;
    _Alignas(64) unsigned char room[GENERATOR_BYTES_MAX];
    struct generator *generator = (void *)room;
    float left[FRAMES], right[FRAMES];
    const clock_t start = clock();
    generator_start(generator, kind, 1, strength, RATE_HZ);
    for (int done = 0; done < SECONDS * RATE_HZ; done += FRAMES)
        generator_run(generator, strength, 1, left, right, FRAMES);
    return (double)(clock() - start) / CLOCKS_PER_SEC * 1000 / SECONDS;
}

int main(void)
{
    cpu_flush_denormals();
    for (enum POOL_GENERATOR kind = POOL_GENERATOR_WIND; kind <= POOL_GENERATOR_THUNDER; kind++)
        printf("%.3f\n", second_ms(kind));
    return 0;
}
