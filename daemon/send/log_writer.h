/* The file of --log. Live, a worker does the writing, so that a stalled disk or pipe holds up
 * nothing; lines that then find no room are dropped and counted. Main thread. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "schema/message.h"

struct log_writer;

/* The path - is standard output. `wake` is as for worker_new. NULL on failure. */
struct log_writer *log_writer_open(const char *path, int wake, struct error *error);

/* Writes what is left, and frees the log writer, which may be NULL. False if any write failed. */
bool log_writer_close(struct log_writer *log_writer, struct error *error);

/* A time earlier than the last line's is raised to it. */
void log_writer_add(struct log_writer *log_writer, double seconds, const struct message *message);

/* Live: hands what has gathered to the worker, if that is free. */
void log_writer_flush(struct log_writer *log_writer);

bool log_writer_failed(const struct log_writer *log_writer);
uint64_t log_writer_drops(const struct log_writer *log_writer);

/* Empties the file. Until then nothing is written, so a run that is refused costs no earlier log.
 */
void log_writer_begin(struct log_writer *log_writer);
