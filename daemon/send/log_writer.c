#include "send/log_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/log.h"
#include "base/numbers.h"
#include "base/worker.h"
#include "net/log_line.h"

/* A page holds some ten seconds of everything. A render writes as soon as it has a pipe's worth. */
enum { PAGE_BYTES = 4 << 20, INLINE_FLUSH_BYTES = 1 << 16 };

_Static_assert(INLINE_FLUSH_BYTES + LOG_LINE_SIZE <= PAGE_BYTES, "a render drops no line");

struct page {
    size_t size;
    char bytes[PAGE_BYTES];
};

struct log_writer {
    struct job job;
    struct worker *worker;
    const char *path;
    int descriptor;
    bool is_inline, is_stdout, begun, writing;
    int job_error, error_code; /* errnos: the worker's own, and the main thread's copy */
    double seconds;
    uint64_t drops;
    struct page *filling, *written;
    struct page pages[2];
};

static void write_page(struct job *job)
{
    struct log_writer *log_writer = (struct log_writer *)job;
    const struct page *page = log_writer->written;
    for (size_t done = 0; done < page->size && !log_writer->job_error;) {
        const ssize_t count = write(log_writer->descriptor, page->bytes + done, page->size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            log_writer->job_error = errno;
    }
}

static void finish_page(struct job *job)
{
    struct log_writer *log_writer = (struct log_writer *)job;
    if (log_writer->job_error && !log_writer->error_code && !log_writer->is_inline)
        log_print(LOG_LEVEL_WARNING, "%s: the log stops here: %s", log_writer->path,
                  strerror(log_writer->job_error));
    log_writer->error_code = log_writer->job_error;
    log_writer->written->size = 0;
    log_writer->writing = false;
}

struct log_writer *log_writer_open(const char *path, int wake, struct error *error)
{
    const bool is_stdout = strcmp(path, "-") == 0;
    const int descriptor = is_stdout ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                     : open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    struct log_writer *log_writer = descriptor >= 0 ? calloc(1, sizeof *log_writer) : NULL;
    struct worker *worker = log_writer ? worker_new("log", wake) : NULL;
    if (!worker) {
        error_set(error, "%s: cannot be written: %s", path, strerror(errno));
        if (descriptor >= 0)
            close(descriptor);
        free(log_writer);
        return NULL;
    }
    log_writer->job = (struct job){write_page, finish_page};
    log_writer->worker = worker;
    log_writer->path = is_stdout ? "standard output" : path;
    log_writer->descriptor = descriptor;
    log_writer->is_stdout = is_stdout;
    log_writer->is_inline = wake == WORKER_INLINE;
    log_writer->filling = &log_writer->pages[0];
    log_writer->written = &log_writer->pages[1];
    return log_writer;
}

void log_writer_begin(struct log_writer *log_writer)
{
    log_writer->begun = true;
    /* A pipe or a device cannot be emptied, and need not be. */
    if (!log_writer->is_stdout && ftruncate(log_writer->descriptor, 0) != 0 && errno != EINVAL)
        log_writer->job_error = errno;
}

static void turn_page(struct log_writer *log_writer)
{
    struct page *full = log_writer->filling;
    log_writer->filling = log_writer->written;
    log_writer->written = full;
}

void log_writer_flush(struct log_writer *log_writer)
{
    worker_reap(log_writer->worker);
    if (!log_writer->begun || log_writer->writing ||
        log_writer->filling->size < (log_writer->is_inline ? INLINE_FLUSH_BYTES : 1))
        return;
    turn_page(log_writer);
    log_writer->writing = worker_submit(log_writer->worker, &log_writer->job);
}

void log_writer_add(struct log_writer *log_writer, double seconds, const struct message *message)
{
    struct page *page = log_writer->filling;
    const bool has_room = page->size + LOG_LINE_SIZE <= PAGE_BYTES;
    log_writer->seconds = MAX(log_writer->seconds, seconds);
    const size_t length =
        has_room ? log_line_format(page->bytes + page->size, log_writer->seconds, message) : 0;
    page->size += length;
    if (length == 0)
        log_writer->drops++;
    if (log_writer->is_inline)
        log_writer_flush(log_writer);
}

bool log_writer_close(struct log_writer *log_writer, struct error *error)
{
    if (!log_writer)
        return true;
    worker_free(log_writer->worker);
    turn_page(log_writer);
    if (log_writer->begun)
        write_page(&log_writer->job);
    const int error_code = close(log_writer->descriptor) != 0 ? errno : log_writer->job_error;
    if (error_code)
        error_set(error, "%s: cannot be written: %s", log_writer->path, strerror(error_code));
    free(log_writer);
    return !error_code;
}

bool log_writer_failed(const struct log_writer *log_writer)
{
    return log_writer->error_code != 0;
}

uint64_t log_writer_drops(const struct log_writer *log_writer)
{
    return log_writer->drops;
}
