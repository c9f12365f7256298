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

struct page {
    size_t size;
    char bytes[PAGE_BYTES];
};

struct recorder {
    struct job job;
    struct worker *worker;
    const char *path;
    int descriptor;
    bool is_inline, is_stdout, begun, writing;
    int job_error, error; /* errnos: the worker's own, and the main thread's copy */
    double seconds;
    uint64_t drops;
    struct page *filling, *written;
    struct page pages[2];
};

static void write_page(struct job *job)
{
    struct recorder *recorder = (struct recorder *)job;
    const struct page *page = recorder->written;
    for (size_t done = 0; done < page->size && !recorder->job_error;) {
        const ssize_t count = write(recorder->descriptor, page->bytes + done, page->size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            recorder->job_error = errno;
    }
}

static void finish_page(struct job *job)
{
    struct recorder *recorder = (struct recorder *)job;
    if (recorder->job_error && !recorder->error && !recorder->is_inline)
        notice(NOTICE_WARNING, "%s: the log stops here: %s", recorder->path,
               strerror(recorder->job_error));
    recorder->error = recorder->job_error;
    recorder->written->size = 0;
    recorder->writing = false;
}

struct recorder *recorder_open(const char *path, int wake, struct problem *problem)
{
    const bool is_stdout = strcmp(path, "-") == 0;
    const int descriptor = is_stdout ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                     : open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    struct recorder *recorder = descriptor >= 0 ? calloc(1, sizeof *recorder) : NULL;
    struct worker *worker = recorder ? worker_new("log", wake) : NULL;
    if (!worker) {
        problem_set(problem, "%s: cannot be written: %s", path, strerror(errno));
        if (descriptor >= 0)
            close(descriptor);
        free(recorder);
        return NULL;
    }
    recorder->job = (struct job){write_page, finish_page};
    recorder->worker = worker;
    recorder->path = is_stdout ? "standard output" : path;
    recorder->descriptor = descriptor;
    recorder->is_stdout = is_stdout;
    recorder->is_inline = wake == WORKER_INLINE;
    recorder->filling = &recorder->pages[0];
    recorder->written = &recorder->pages[1];
    return recorder;
}

void recorder_begin(struct recorder *recorder)
{
    recorder->begun = true;
    /* A pipe or a device cannot be emptied, and need not be. */
    if (!recorder->is_stdout && ftruncate(recorder->descriptor, 0) != 0 && errno != EINVAL)
        recorder->job_error = errno;
}

static void turn_page(struct recorder *recorder)
{
    struct page *full = recorder->filling;
    recorder->filling = recorder->written;
    recorder->written = full;
}

void recorder_flush(struct recorder *recorder)
{
    worker_reap(recorder->worker);
    if (!recorder->begun || recorder->writing ||
        recorder->filling->size < (recorder->is_inline ? INLINE_FLUSH_BYTES : 1))
        return;
    turn_page(recorder);
    recorder->writing = worker_submit(recorder->worker, &recorder->job);
}

void recorder_add(struct recorder *recorder, double seconds, const struct message *message)
{
    struct page *page = recorder->filling;
    const bool has_room = page->size + LOG_LINE_SIZE <= PAGE_BYTES;
    recorder->seconds = MAX(recorder->seconds, seconds);
    const size_t length =
        has_room ? log_line_format(page->bytes + page->size, recorder->seconds, message) : 0;
    page->size += length;
    recorder->drops += !length;
    if (recorder->is_inline)
        recorder_flush(recorder);
}

bool recorder_close(struct recorder *recorder, struct problem *problem)
{
    if (!recorder)
        return true;
    worker_free(recorder->worker);
    turn_page(recorder);
    if (recorder->begun)
        write_page(&recorder->job);
    const int error = close(recorder->descriptor) != 0 ? errno : recorder->job_error;
    if (error)
        problem_set(problem, "%s: cannot be written: %s", recorder->path, strerror(error));
    free(recorder);
    return !error;
}

bool recorder_failed(const struct recorder *recorder)
{
    return recorder->error != 0;
}

uint64_t recorder_drops(const struct recorder *recorder)
{
    return recorder->drops;
}
