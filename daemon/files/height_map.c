#include "files/height_map.h"

#include <assert.h>
#include <endian.h>
#include <png.h>
#include <stdint.h>

#include "base/numbers.h"

enum { GREY_BITS = 16, WHITE = (1 << GREY_BITS) - 1 };

/* PNG and PGM have the high byte first; engines read a raw map with the low byte first. */
static void sample_pixels(const struct height_map *map, enum height_map_format format, int row,
                          uint16_t *pixels)
{
    float heights[HEIGHT_MAP_SIDE_MAX];
    map->sample_row(map, row, heights);
    for (int i = 0; i < map->width; i++) {
        const uint16_t grey = (uint16_t)lrintf(CLAMP(heights[i], 0.0f, 1.0f) * WHITE);
        pixels[i] = format == HEIGHT_MAP_RAW ? htole16(grey) : htobe16(grey);
    }
}

/* libpng's own handler prints. */
static void fail_quietly(png_structp png, png_const_charp text)
{
    (void)text;
    png_longjmp(png, 1);
}

static bool encode_png(const struct height_map *map, png_structp png, png_infop info)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_IHDR(png, info, map->width, map->rows, GREY_BITS, PNG_COLOR_TYPE_GRAY,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    /* Compressing would take several times as long as making the terrain. */
    png_set_compression_level(png, 0);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE);
    png_write_info(png, info);
    for (int row = 0; row < map->rows; row++) {
        uint16_t pixels[HEIGHT_MAP_SIDE_MAX];
        sample_pixels(map, HEIGHT_MAP_PNG, row, pixels);
        png_write_row(png, (png_const_bytep)pixels);
    }
    png_write_end(png, NULL);
    return true;
}

static bool write_png(const struct height_map *map, FILE *file)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, fail_quietly, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    const bool written = info && encode_png(map, png, info);
    png_destroy_write_struct(&png, &info);
    return written;
}

bool height_map_write(const struct height_map *map, enum height_map_format format, FILE *file)
{
    assert(map->width <= HEIGHT_MAP_SIDE_MAX);
    if (format == HEIGHT_MAP_PNG)
        return write_png(map, file);
    if (format == HEIGHT_MAP_PGM)
        fprintf(file, "P5\n%d %d\n%d\n", map->width, map->rows, WHITE);
    for (int row = 0; row < map->rows && !ferror(file); row++) {
        uint16_t pixels[HEIGHT_MAP_SIDE_MAX];
        sample_pixels(map, format, row, pixels);
        fwrite(pixels, sizeof *pixels, map->width, file);
    }
    return !ferror(file);
}
