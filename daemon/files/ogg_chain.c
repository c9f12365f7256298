#include "files/ogg_chain.h"

#include <ogg/ogg.h>
#include <stdbool.h>
#include <unistd.h>

enum { PIECE_BYTES = 65536 };

struct page_reader {
    ogg_sync_state sync;
    int descriptor;
    int64_t read_offset, parsed_offset;
};

/* Passes over whatever is not a page. Returns the page's offset, or -1 at the end of the file. */
static int64_t next_page(struct page_reader *reader, ogg_page *page)
{
    for (;;) {
        const long bytes = ogg_sync_pageseek(&reader->sync, page);
        if (bytes > 0) {
            reader->parsed_offset += bytes;
            return reader->parsed_offset - bytes;
        }
        if (bytes < 0) {
            reader->parsed_offset += -bytes;
            continue;
        }
        char *piece = ogg_sync_buffer(&reader->sync, PIECE_BYTES);
        if (!piece)
            return -1;
        const ssize_t got = pread(reader->descriptor, piece, PIECE_BYTES, reader->read_offset);
        if (got <= 0)
            return -1;
        ogg_sync_wrote(&reader->sync, got);
        reader->read_offset += got;
    }
}

/* A link opens with the first page of each of its streams, and has no such page after those.
 * One with no sound is passed over, since libsndfile leaks when it refuses a link's headers. */
struct file_range ogg_chain_link(int descriptor, int64_t offset)
{
    struct page_reader reader = {
        .descriptor = descriptor, .read_offset = offset, .parsed_offset = offset};
    ogg_sync_init(&reader.sync);
    ogg_page page;
    int64_t start = -1, end;
    bool has_sound = false, among_first_pages = false;
    while ((end = next_page(&reader, &page)) >= 0) {
        const bool opens_link = ogg_page_bos(&page) && !among_first_pages;
        if (opens_link && has_sound)
            break;
        if (opens_link)
            start = end;
        among_first_pages = ogg_page_bos(&page);
        if (start >= 0 && ogg_page_granulepos(&page) > 0)
            has_sound = true;
    }
    ogg_sync_clear(&reader.sync);

    if (!has_sound)
        return (struct file_range){.descriptor = descriptor, .start = reader.read_offset};
    if (end < 0)
        end = reader.read_offset;
    return (struct file_range){.descriptor = descriptor, .start = start, .bytes = end - start};
}
