/* Reads a log of any length, a line at a time, whatever editor saved it. */
#pragma once

#include <stdio.h>

#include "net/log_line.h"

struct log_reader {
    FILE *stream;
    const char *path;
    long long line_number;
    bool after_return; /* a line feed may follow, as part of the same line end */
    char line[LOG_LINE_SIZE];
};

enum log_outcome { LOG_MESSAGE, LOG_END, LOG_BAD_LINE, LOG_BAD_FILE };

/* The path - is standard input. */
bool log_reader_open(struct log_reader *reader, const char *path, struct error *error);
void log_reader_close(struct log_reader *reader);
bool log_reader_rewind(struct log_reader *reader, struct error *error);

/* The message lasts until the next call. An error starts with FILE:LINE; reading can go on after a
 * bad line. */
enum log_outcome log_reader_next(struct log_reader *reader, double *seconds,
                                 struct message *message, struct error *error);
