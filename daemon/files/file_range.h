/* A stretch of an open file, which a decoder reads as if it were a whole file. */
#pragma once

#include <stdint.h>

struct file_range {
    int descriptor;
    int64_t start, bytes;
    int64_t position; /* from `start` */
};

/* As read(2) and lseek(2). */
int64_t file_range_read(struct file_range *range, void *buffer, int64_t bytes);
int64_t file_range_seek(struct file_range *range, int64_t offset, int whence);
