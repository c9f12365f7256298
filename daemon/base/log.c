#include "base/log.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/utf8.h"

enum { TEXT_SIZE = 2048, ESCAPE_BYTES = 4, HEAD_SIZE = 64, TAIL_SIZE = 64 };

/* The process has one standard error, so these are the process's too. */
static _Atomic bool never_waits;
static _Atomic unsigned dropped_lines;

void log_never_wait(void)
{
    never_waits = true;
}

/* systemd names the journal's stream as DEVICE:INODE. */
static bool stderr_is_journal(void)
{
    const char *named = getenv("JOURNAL_STREAM");
    char actual[HEAD_SIZE];
    struct stat status;
    if (!named || fstat(STDERR_FILENO, &status) != 0)
        return false;
    snprintf(actual, sizeof actual, "%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    return strcmp(named, actual) == 0;
}

void log_print(enum log_level level, const char *format, ...)
{
    /* A pipe that polls as writable has room for PIPE_BUF bytes. */
    char text[TEXT_SIZE], line[PIPE_BUF];
    if (never_waits && poll(&(struct pollfd){STDERR_FILENO, POLLOUT}, 1, 0) == 0) {
        dropped_lines++;
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    int used = stderr_is_journal()
                   ? snprintf(line, HEAD_SIZE, "<%d>", level)
                   : snprintf(line, HEAD_SIZE, "%.32s: %s", program_invocation_short_name,
                              level == LOG_LEVEL_WARNING ? "warning: " : "");
    for (const char *at = text; *at && used < PIPE_BUF - TAIL_SIZE - ESCAPE_BYTES;) {
        uint32_t code;
        const int length = utf8_decode(at, &code);
        if (length && !utf8_is_control(code)) {
            used += utf8_encode(code, line + used);
            at += length;
        } else {
            used += snprintf(line + used, ESCAPE_BYTES + 1, "\\x%02x", (unsigned char)*at++);
        }
    }
    const unsigned dropped = atomic_exchange(&dropped_lines, 0);
    if (dropped)
        used +=
            snprintf(line + used, TAIL_SIZE, " (%u lines before this one found no room)", dropped);
    line[used++] = '\n';
    fwrite(line, 1, (size_t)used, stderr);
}
