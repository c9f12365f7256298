#include "engine/last_hit.h"

#include "base/numbers.h"

/* How many times longer than a drum's the pulse of a drop, a section or a track lasts. */
static const float LONG_PULSE_TIMES = 10;

/* In time constants: by then a pulse is too small to see. */
static const float PULSE_AGE_MAX = 10;

void last_hit_note(struct last_hit *last, float strength, int64_t frame)
{
    *last = (struct last_hit){
        .count = (last->count + 1) % COUNTER_WRAP, .strength = strength, .frame = frame};
}

float last_hit_pulse(const struct last_hit *last, enum hit hit, const struct hop *hop,
                     int64_t frame)
{
    const float pulse_frames =
        settings_number(hop->settings, PARAM_AUDIO_PULSE_MS) / 1000 * hop->rate_hz;
    float age = (float)(frame - last->frame) / pulse_frames;
    if (hit >= HIT_DROP)
        age /= LONG_PULSE_TIMES;
    return age < PULSE_AGE_MAX ? last->strength * expf(-MAX(age, 0)) : 0;
}
