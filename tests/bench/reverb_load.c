/* Times the reverb in stereo at 48 kHz, while both clips and birds feed it.
 *
 * It prints the CPU time of a frame in nanoseconds.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/cpu.h"
#include "base/random.h"
#include "mixer/reverb.h"
#include "mixer/sends.h"

enum { RATE_HZ = 48000, QUANTA = 120 * RATE_HZ / QUANTUM_MAX };

static void run(struct reverb *const *reverbs, const struct mix_context *context)
{
    _Alignas(64) float send_channels[SEND_CHANNELS][QUANTUM_MAX], channels[2][QUANTUM_MAX];
    float noise[QUANTUM_MAX];
    struct random random = random_stream(1, "load");
    for (int i = 0; i < QUANTUM_MAX; i++)
        noise[i] = random_between(&random, -0.1f, 0.1f);
    const clock_t start = clock();
    for (int quantum = 0; quantum < QUANTA; quantum++) {
        struct bus sends = {.channels = send_channels}, outputs = {.channels = channels};
        for (int stem = 0; stem < VOICE_STEMS; stem++) {
            memcpy(bus_open(&sends, SEND_REVERB + stem), noise, sizeof noise);
            reverb_mix(reverbs[stem], context, stem, &sends, &outputs);
        }
    }
    printf("%.3f\n", (double)(clock() - start) / CLOCKS_PER_SEC * 1e9 / QUANTA / QUANTUM_MAX);
}

int main(void)
{
    static struct mix_context context = {.rate_hz = RATE_HZ, .quantum = QUANTUM_MAX};
    const struct layout stereo = {.kind = MIX_LAYOUT_STEREO, .channels = 2};
    context.kernels = kernels_best();
    context.reverb_gain = slew_at(0.25f);
    context.reverb_fall_db = slew_at(50);
    context.reverb_opening = slew_at(1);
    struct reverb *reverbs[VOICE_STEMS];
    bool ready = true;
    for (int stem = 0; stem < VOICE_STEMS; stem++) {
        context.stems[stem] = slew_at(1);
        reverbs[stem] = reverb_new(&stereo, RATE_HZ);
        ready &= reverbs[stem] != NULL;
    }
    cpu_flush_denormals();
    if (ready)
        run(reverbs, &context);
    for (int stem = 0; stem < VOICE_STEMS; stem++)
        free(reverbs[stem]);
    return !ready;
}
