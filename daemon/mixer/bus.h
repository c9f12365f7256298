/* One quantum of sound on several lines. Lines that nothing was added to cost nothing. */
#pragma once

#include <stdint.h>
#include <string.h>

enum { QUANTUM_MAX = 128, LINES_MAX = 64 };

struct bus {
    uint64_t used; /* a bit for each line; the others are silent, whatever they hold */
    float (*lines)[QUANTUM_MAX];
};

static inline uint64_t line_bit(int line)
{
    return UINT64_C(1) << line;
}

/* Takes the lowest line out of a set that is not empty. */
static inline int lines_take(uint64_t *lines)
{
    const int line = __builtin_ctzll(*lines);
    *lines &= *lines - 1;
    return line;
}

/* The line, ready to be added to. */
static inline float *bus_open(struct bus *bus, int line)
{
    if (!(bus->used & line_bit(line)))
        memset(bus->lines[line], 0, sizeof bus->lines[line]);
    bus->used |= line_bit(line);
    return bus->lines[line];
}
