/* The file of --log. Live, a worker does the writing, so that a stalled disk or pipe holds up
 * nothing; lines that then find no room are dropped and counted. Main thread. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "schema/message.h"

struct recorder;

/* The path - is standard output. `wake` is as for worker_new. NULL on failure. */
struct recorder *recorder_open(const char *path, int wake, struct problem *problem);

/* Writes what is left, and frees the recorder, which may be NULL. False if any write failed. */
bool recorder_close(struct recorder *recorder, struct problem *problem);

/* A time earlier than the last line's is raised to it. */
void recorder_add(struct recorder *recorder, double seconds, const struct message *message);

/* Live: hands what has gathered to the worker, if that is free. */
void recorder_flush(struct recorder *recorder);

bool recorder_failed(const struct recorder *recorder);
uint64_t recorder_drops(const struct recorder *recorder);

/* Empties the file. Until then nothing is written, so a run that is refused costs no earlier log.
 */
void recorder_begin(struct recorder *recorder);
