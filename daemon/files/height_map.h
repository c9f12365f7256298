/* Writes a 16-bit greyscale picture. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

enum height_map_format { HEIGHT_MAP_PNG, HEIGHT_MAP_PGM, HEIGHT_MAP_RAW };

enum { HEIGHT_MAP_SIDE_MAX = 8193 };

struct height_map {
    int width, rows;
    /* Gives `width` heights, each 0..1. Row 0 is at the top. */
    void (*sample_row)(const struct height_map *map, int row, float *heights);
    const void *context;
};

/* The caller opens and closes the file. On failure, errno says why. */
bool height_map_write(const struct height_map *map, enum height_map_format format, FILE *file);
