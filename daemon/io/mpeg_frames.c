#include "io/mpeg_frames.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    TAG_HEADER_BYTES = 10,
    TAG_HAS_FOOTER = 0x10,
    TAGS_MAX = 16,
    FRAME_HEADER_BYTES = 4,
    RUN_FRAMES = 3,           /* this many in a row do not come about by chance */
    JUNK_BYTES_MAX = 1 << 16, /* the search for a run gives up after this */
    WINDOW_BYTES = 1 << 14,
};

/* A part of the file, so that the walk from header to header takes few reads. */
struct window {
    int descriptor;
    int64_t file_bytes, start, count;
    unsigned char bytes[WINDOW_BYTES];
};

int64_t mpeg_skip_tags(int descriptor)
{
    int64_t offset = 0;
    unsigned char tag[TAG_HEADER_BYTES];
    for (int i = 0; i < TAGS_MAX; i++) {
        if (pread(descriptor, tag, sizeof tag, offset) != sizeof tag || memcmp(tag, "ID3", 3) != 0)
            break;
        int64_t size = 0;
        for (int digit = 6; digit < TAG_HEADER_BYTES; digit++)
            size = size << 7 | (tag[digit] & 0x7f);
        offset += size + (tag[5] & TAG_HAS_FOOTER ? 2 : 1) * TAG_HEADER_BYTES;
    }
    return offset;
}

/* The length of the frame with this header (ISO 11172-3 and 13818-3), or 0 if it is none. */
static int frame_bytes(const unsigned char *header)
{
    static const short kilobits[5][16] = {
        {0, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448}, /* 1, layer I */
        {0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384},    /* 1, II */
        {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},     /* 1, III */
        {0, 32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256},    /* 2, I */
        {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},         /* 2, II and III */
    };
    static const int rates_hz[4][4] = {
        {11025, 12000, 8000}, {0}, {22050, 24000, 16000}, {44100, 48000, 32000}};
    const int version = header[1] >> 3 & 3, layer = 4 - (header[1] >> 1 & 3);
    const int rate_hz = rates_hz[version][header[2] >> 2 & 3], padding = header[2] >> 1 & 1;
    if (!mpeg_has_sync(header) || layer == 4 || rate_hz == 0)
        return 0;
    const bool mpeg_1 = version == 3;
    const int bits = 1000 * kilobits[mpeg_1 ? layer - 1 : layer == 1 ? 3 : 4][header[2] >> 4];
    if (bits == 0)
        return 0;
    if (layer == 1)
        return (12 * bits / rate_hz + padding) * 4;
    return (layer == 3 && !mpeg_1 ? 72 : 144) * bits / rate_hz + padding;
}

/* The length of the whole frame at an offset, or 0. */
static int frame_at(struct window *window, int64_t offset)
{
    if (offset < window->start || offset + FRAME_HEADER_BYTES > window->start + window->count) {
        window->start = offset;
        window->count = pread(window->descriptor, window->bytes, WINDOW_BYTES, offset);
        if (window->count < FRAME_HEADER_BYTES)
            return 0;
    }
    const int bytes = frame_bytes(window->bytes + (offset - window->start));
    return offset + bytes <= window->file_bytes ? bytes : 0;
}

static bool find_run(struct window *window, int64_t offset, struct mpeg_span *run)
{
    for (int64_t start = offset; start < offset + JUNK_BYTES_MAX; start++) {
        int64_t end = start, frames = 0;
        for (int bytes; (bytes = frame_at(window, end)) > 0; frames++)
            end += bytes;
        if (frames >= RUN_FRAMES || (frames > 1 && end == window->file_bytes)) {
            *run = (struct mpeg_span){start, end};
            return true;
        }
        if (start >= window->file_bytes)
            break;
    }
    return false;
}

bool mpeg_find_frames(int descriptor, int64_t offset, struct mpeg_span *span)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return false;
    struct window window = {descriptor, status.st_size};
    if (!find_run(&window, offset, span))
        return false;
    for (struct mpeg_span run; find_run(&window, span->end, &run);)
        span->end = run.end;
    return true;
}
