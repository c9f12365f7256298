#include "files/file_range.h"

#include <unistd.h>

#include "base/numbers.h"

int64_t file_range_read(struct file_range *range, void *buffer, int64_t bytes)
{
    const int64_t wanted = CLAMP(range->bytes - range->position, 0, bytes);
    const int64_t got = pread(range->descriptor, buffer, wanted, range->start + range->position);
    if (got > 0)
        range->position += got;
    return got;
}

int64_t file_range_seek(struct file_range *range, int64_t offset, int whence)
{
    int64_t base = 0;
    if (whence == SEEK_CUR)
        base = range->position;
    else if (whence == SEEK_END)
        base = range->bytes;
    /* The offset may come from a damaged header, and no sum with it may overflow. */
    if (offset < -base || offset > INT64_MAX / 2 - base)
        return -1;
    range->position = base + offset;
    return range->position;
}
