#include "mixer/generators/synth.h"

float synth_wander(struct synth *synth, struct wander *wander, float hz)
{
    if (wander->pace == 0) {
        wander->to = synth_between(synth, -1, 1);
        wander->share = 1;
    }
    wander->share += wander->pace * hz * synth->step_s;
    if (wander->share >= 1) {
        wander->from = wander->to;
        wander->to = synth_between(synth, -1, 1);
        wander->pace = synth_between(synth, 0.6f, 1.5f);
        wander->share = 0;
    }
    return lerp(wander->from, wander->to, smoothstep(wander->share));
}

float synth_between(struct synth *synth, float low, float high)
{
    return random_between(&synth->random, low, high);
}

float synth_ratio_between(struct synth *synth, float low, float high)
{
    return low * powf(high / low, random_unit(&synth->random));
}

/* A Poisson count, by Knuth's method. */
int synth_events(struct synth *synth, float per_s)
{
    const float limit = expf(-per_s * synth->step_s);
    float product = random_unit(&synth->random);
    int count = 0;
    for (; product > limit; count++)
        product *= random_unit(&synth->random);
    return count;
}

void synth_ping(struct synth *synth, struct ping ping)
{
    ping.hz *= synth->playback.pitch;
    ping.gain *= synth->playback.gain;
    if (ping.hz * (1 + MAX(ping.rise, 0.0f)) * synth->playback.frame_s < HIGHEST_TURNS)
        pings_add(&synth->pings, &ping);
}

struct ping synth_scatter(struct synth *synth, float gain)
{
    struct ping ping = {.gain = gain, .attack_s = 0.0001f};
    ping.wait_s = synth_between(synth, 0, synth->step_s);
    ping.balance = synth_between(synth, -1, 1);
    return ping;
}

void synth_bubble(struct synth *synth, float hz, float gain)
{
    struct ping ping = synth_scatter(synth, gain);
    ping.hz = hz;
    ping.length_s = synth_between(synth, 25, 50) / hz;
    ping.attack_s = 1 / hz;
    ping.rise = synth_between(synth, 0.05f, 0.6f);
    synth_ping(synth, ping);
}

float surge(float time_s, float rise_s, float fall_s)
{
    return time_s < 0 ? smoothstep(1 + time_s / rise_s) : expf(-time_s / fall_s);
}
