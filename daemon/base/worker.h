/* A thread for slow work, fed by the main thread. In a render it is no thread: jobs run at once. */
#pragma once

#include <stdbool.h>

/* Stands first in a larger struct. `run` is called on the worker, and then `finish` on the main
 * thread. Neither `run` nor what it reads may be touched in between. */
struct job {
    void (*run)(struct job *job);
    void (*finish)(struct job *job);
};

enum { WORKER_JOBS_MAX = 128, WORKER_INLINE = -1 };

struct worker;

/* `wake` is an eventfd that is signalled after each job, or WORKER_INLINE. NULL on failure. */
struct worker *worker_new(const char *name, int wake);

/* Waits for the jobs in hand, and finishes them. */
void worker_free(struct worker *worker);

/* False if WORKER_JOBS_MAX are in hand. */
bool worker_submit(struct worker *worker, struct job *job);

/* Finishes the jobs that have run, and says whether there were any. The worker may be NULL. */
bool worker_reap(struct worker *worker);
