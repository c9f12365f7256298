#include "files/mpeg_frames.h"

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
    XING_HAS_FRAMES = 1,
    XING_HAS_BYTES = 2,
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

static bool is_mpeg_1(const unsigned char *header)
{
    return (header[1] >> 3 & 3) == 3;
}

/* 1 to 3, or 4 for none. */
static int layer_of(const unsigned char *header)
{
    return 4 - (header[1] >> 1 & 3);
}

static int frame_samples(const unsigned char *header)
{
    return layer_of(header) == 1 ? 384 : layer_of(header) == 3 && !is_mpeg_1(header) ? 576 : 1152;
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
    const int version = header[1] >> 3 & 3, layer = layer_of(header);
    const int rate_hz = rates_hz[version][header[2] >> 2 & 3], padding = header[2] >> 1 & 1;
    if (!mpeg_has_sync(header) || layer == 4 || rate_hz == 0)
        return 0;
    const int row = is_mpeg_1(header) ? layer - 1 : layer == 1 ? 3 : 4;
    const int bits = 1000 * kilobits[row][header[2] >> 4];
    if (bits == 0)
        return 0;
    const int slot_bytes = layer == 1 ? 4 : 1;
    return (frame_samples(header) / 8 / slot_bytes * bits / rate_hz + padding) * slot_bytes;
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
            *run = (struct mpeg_span){start, end, frames};
            return true;
        }
        if (start >= window->file_bytes)
            break;
    }
    return false;
}

static int64_t big_endian_32(const unsigned char *bytes)
{
    return (int64_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

/* A Xing header stands after the side information: a mark, flags, frames and bytes. */
static void read_first_frame(int descriptor, struct mpeg_span *span)
{
    unsigned char frame[64] = {0};
    if (pread(descriptor, frame, sizeof frame, span->start) < FRAME_HEADER_BYTES)
        return;
    span->samples = span->frames * frame_samples(frame);
    const bool mono = frame[3] >> 6 == 3;
    const int side_bytes = is_mpeg_1(frame) ? (mono ? 17 : 32) : (mono ? 9 : 17);
    const unsigned char *xing = frame + FRAME_HEADER_BYTES + side_bytes;
    if (memcmp(xing, "Xing", 4) != 0 && memcmp(xing, "Info", 4) != 0)
        return;
    const int64_t flags = big_endian_32(xing + 4);
    if (!(flags & XING_HAS_FRAMES) || big_endian_32(xing + 8) < span->frames - 1)
        span->start += frame_bytes(frame);
    else
        span->claimed_bytes =
            flags & XING_HAS_BYTES ? big_endian_32(xing + 12) : span->end - span->start;
}

bool mpeg_find_frames(int descriptor, int64_t offset, struct mpeg_span *span)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return false;
    struct window window = {descriptor, status.st_size};
    if (!find_run(&window, offset, span))
        return false;
    for (struct mpeg_span run; find_run(&window, span->end, &run);) {
        span->end = run.end;
        span->frames += run.frames;
    }
    read_first_frame(descriptor, span);
    return true;
}
