/* A PNG's pixels are stored uncompressed, which takes no library: one block for each line. */
#include "files/height_map.h"

#include <stdbool.h>
#include <string.h>

#include "base/numbers.h"

enum { WHITE = 65535, ADLER_MODULUS = 65521, BLOCK_HEAD_BYTES = 5 };

static void put_big_endian(uint8_t *bytes, uint32_t number)
{
    for (int i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(number >> (24 - 8 * i));
}

static uint32_t crc_add(const struct height_map *map, uint32_t crc, const uint8_t *bytes,
                        size_t count)
{
    for (size_t i = 0; i < count; i++)
        crc = map->crc_table[(crc ^ bytes[i]) & 255] ^ crc >> 8;
    return crc;
}

static void png_section(const struct height_map *map, const char type[4], const uint8_t *bytes,
                        size_t count)
{
    uint8_t head[8], tail[4];
    put_big_endian(head, count);
    memcpy(head + 4, type, 4);
    put_big_endian(tail, ~crc_add(map, crc_add(map, ~0U, head + 4, 4), bytes, count));
    fwrite(head, 1, sizeof head, map->file);
    fwrite(bytes, 1, count, map->file);
    fwrite(tail, 1, sizeof tail, map->file);
}

static void png_begin(struct height_map *map)
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320U : 0);
        map->crc_table[byte] = crc;
    }
    static const uint8_t zlib_head[] = {0x78, 0x01};
    uint8_t header[13] = {[8] = 16}; /* width, height, bits; then zeros for plain grey */
    put_big_endian(header, map->width);
    put_big_endian(header + 4, map->lines_left);
    fputs("\x89PNG\r\n\x1a\n", map->file);
    png_section(map, "IHDR", header, sizeof header);
    png_section(map, "IDAT", zlib_head, sizeof zlib_head);
}

/* `block` has room for its head, and then holds `count` bytes. */
static void png_block(struct height_map *map, uint8_t *block, unsigned count)
{
    const bool last = map->lines_left == 0;
    const uint8_t head[BLOCK_HEAD_BYTES] = {last, count, count >> 8, ~count, ~count >> 8};
    memcpy(block, head, sizeof head);
    for (unsigned i = 0; i < count; i++) {
        map->adler_low = (map->adler_low + block[BLOCK_HEAD_BYTES + i]) % ADLER_MODULUS;
        map->adler_high = (map->adler_high + map->adler_low) % ADLER_MODULUS;
    }
    png_section(map, "IDAT", block, BLOCK_HEAD_BYTES + count);
    if (last) {
        uint8_t checksum[4];
        put_big_endian(checksum, map->adler_high << 16 | map->adler_low);
        png_section(map, "IDAT", checksum, sizeof checksum);
        png_section(map, "IEND", checksum, 0);
    }
}

void height_map_begin(struct height_map *map, FILE *file, enum height_map_format format, int width,
                      int lines)
{
    *map = (struct height_map){file, format, width, lines, .adler_low = 1};
    if (format == HEIGHT_MAP_PNG)
        png_begin(map);
    else if (format == HEIGHT_MAP_PGM)
        fprintf(file, "P5\n%d %d\n%d\n", width, lines, WHITE);
}

void height_map_write_line(struct height_map *map, const float *heights)
{
    /* In a PNG, a block's head and a zero for "no filter" come before the pixels. */
    uint8_t block[BLOCK_HEAD_BYTES + 1 + 2 * HEIGHT_MAP_SIDE_MAX] = {0};
    uint8_t *pixels = block + BLOCK_HEAD_BYTES + 1;
    const int high_byte = map->format == HEIGHT_MAP_RAW;
    for (int i = 0; i < map->width; i++) {
        const unsigned grey = (unsigned)lrintf(CLAMP(heights[i], 0.0f, 1.0f) * WHITE);
        pixels[2 * i + high_byte] = (uint8_t)(grey >> 8);
        pixels[2 * i + !high_byte] = (uint8_t)grey;
    }
    map->lines_left--;
    if (map->format == HEIGHT_MAP_PNG)
        png_block(map, block, 1 + 2 * map->width);
    else
        fwrite(pixels, 2, map->width, map->file);
}
