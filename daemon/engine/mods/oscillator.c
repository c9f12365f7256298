#include "engine/mods/oscillator.h"

#include "base/numbers.h"
#include "engine/clock/beat_history.h"

/* However slow it is, an oscillator makes up the worst error, half a cycle, in two seconds. */
static const double CATCH_UP_CYCLES_PER_S = 0.25;

/* A cycle takes at least two hops. */
static const double CYCLES_PER_HOP_MAX = 0.5;

struct oscillator_time oscillator_time(const struct hop *hop)
{
    const float bpm =
        hop->beats.bpm > 0 ? hop->beats.bpm : settings_number(hop->settings, PARAM_CLOCK_BPM);
    struct oscillator_time time = {.hop_s = (double)hop->hop_frames / hop->rate_hz};
    time.hop_beats = time.hop_s * bpm / 60;
    time.has_beats =
        hop->beats.running && beat_history_place(hop->beats.history, hop->now, &time.beats);
    return time;
}

void oscillator_start(struct oscillator *oscillator, const struct oscillator_time *time,
                      const struct settings *settings, int member)
{
    oscillator->cycles = 0;
    if (time->has_beats && settings_number(settings, PARAM_MOD_SECONDS + member) == 0)
        oscillator->cycles = time->beats / settings_number(settings, PARAM_MOD_BEATS + member);
}

/* Quicker than floor(), which is a call on the processors that we build for. */
static double fraction(double number)
{
    const double rest = number - (double)(int64_t)number;
    return rest < 0 ? rest + 1 : rest;
}

void oscillator_step(struct oscillator *oscillator, const struct oscillator_time *time,
                     const struct settings *settings, int member)
{
    const double cycle_s = settings_number(settings, PARAM_MOD_SECONDS + member);
    if (cycle_s > 0) {
        oscillator->cycles += MIN(time->hop_s / cycle_s, CYCLES_PER_HOP_MAX);
        return;
    }
    const double cycles_per_beat = 1.0 / settings_number(settings, PARAM_MOD_BEATS + member);
    const double stride = time->hop_beats * cycles_per_beat;
    oscillator->cycles += stride;
    if (!time->has_beats)
        return;
    const double error = fraction(time->beats * cycles_per_beat - oscillator->cycles + 0.5) - 0.5;
    const double most = MAX(stride, CATCH_UP_CYCLES_PER_S * time->hop_s);
    oscillator->cycles += CLAMP(error, -most, most);
}

float oscillator_value(const struct oscillator *oscillator, enum wave wave, float phase)
{
    const double cycles = oscillator->cycles + phase;
    const float share = (float)fraction(cycles);
    switch (wave) {
    case WAVE_SINE:
        return sinf(2 * PI_F * share);
    case WAVE_TRIANGLE:
        return share < 0.75f ? 1 - fabsf(4 * share - 1) : 4 * share - 4;
    case WAVE_SAW:
        return 2 * share - 1;
    case WAVE_SQUARE:
        return share < 0.5f ? 1 : -1;
    case WAVE_RANDOM:
        return random_drift(&oscillator->random, floor(cycles));
    default:
        return random_drift(&oscillator->random, cycles);
    }
}
