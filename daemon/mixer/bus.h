/* One quantum of sound on several channels. Channels that nothing was added to cost nothing. */
#pragma once

#include <stdint.h>
#include <string.h>

enum { QUANTUM_MAX = 128, BUS_CHANNELS_MAX = 64 };
_Static_assert(BUS_CHANNELS_MAX <= 64, "a set of channels is one uint64_t");

struct bus {
    uint64_t used; /* a bit for each channel; the others are silent, whatever they hold */
    float (*channels)[QUANTUM_MAX];
};

static inline uint64_t channel_bit(int channel)
{
    return UINT64_C(1) << channel;
}

/* Takes the lowest channel out of a set that is not empty. */
static inline int channels_take(uint64_t *channels)
{
    const int channel = __builtin_ctzll(*channels);
    *channels &= *channels - 1;
    return channel;
}

/* The channel, ready to be added to. */
static inline float *bus_open(struct bus *bus, int channel)
{
    if (!(bus->used & channel_bit(channel)))
        memset(bus->channels[channel], 0, sizeof bus->channels[channel]);
    bus->used |= channel_bit(channel);
    return bus->channels[channel];
}
