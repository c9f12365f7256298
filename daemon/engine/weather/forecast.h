/* The weather that a seed has at a time. Pure arithmetic, so a time is all that need be saved. */
#pragma once

#include <stdint.h>

/* Each is 0..1. */
struct sky {
    float cloud, rain, wind, storm;
};

/* How a biome differs: 1 is the usual amount. */
struct climate {
    float rain, wind;
};

struct outlook {
    uint32_t seed;
    float showers, storms; /* as /weather/showers and /weather/storms */
    struct climate climate;
};

/* It moves smoothly with the time, the showers and the climate. It is dry at time 0. */
struct sky forecast_at(const struct outlook *outlook, double time_s);
