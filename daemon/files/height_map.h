/* Writes a 16-bit greyscale picture, line by line from the top. */
#pragma once

#include <stdint.h>
#include <stdio.h>

enum height_map_format { HEIGHT_MAP_PNG, HEIGHT_MAP_PGM, HEIGHT_MAP_RAW };

enum { HEIGHT_MAP_SIDE_MAX = 8193 };

struct height_map {
    FILE *file;
    enum height_map_format format;
    int width, lines_left;
    uint32_t adler_low, adler_high; /* the running checksum of a PNG's pixels */
    uint32_t crc_table[256];
};

/* The caller opens and closes the file, and asks it about errors. */
void height_map_begin(struct height_map *map, FILE *file, enum height_map_format format, int width,
                      int lines);

/* `width` heights, each 0..1. The last line completes the file. */
void height_map_write_line(struct height_map *map, const float *heights);
