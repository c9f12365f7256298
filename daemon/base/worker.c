#include "base/worker.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/eventfd.h>

#include "base/ring.h"

struct worker {
    /* Of pointers to jobs. Neither fills, since no more are taken than they hold. */
    struct ring *waiting, *done;
    int in_hand;
    int wake;
    bool started;
    sem_t work;
    pthread_t thread;
};

/* A post with no job behind it ends the thread. */
static void *work(void *context)
{
    struct worker *worker = context;
    for (struct job *job;;) {
        while (sem_wait(&worker->work) != 0)
            continue;
        if (!ring_pop(worker->waiting, &job))
            return NULL;
        job->run(job);
        ring_push(worker->done, &job);
        eventfd_write(worker->wake, 1);
    }
}

struct worker *worker_new(const char *name, int wake)
{
    struct worker *worker = calloc(1, sizeof *worker);
    if (!worker)
        return NULL;
    worker->wake = wake;
    worker->waiting = ring_new(sizeof(struct job *), WORKER_JOBS_MAX);
    worker->done = ring_new(sizeof(struct job *), WORKER_JOBS_MAX);
    sem_init(&worker->work, 0, 0);
    const bool has_rings = worker->waiting && worker->done;
    worker->started = has_rings && wake != WORKER_INLINE &&
                      pthread_create(&worker->thread, NULL, work, worker) == 0;
    if (worker->started)
        pthread_setname_np(worker->thread, name);
    if (worker->started || (has_rings && wake == WORKER_INLINE))
        return worker;
    worker_free(worker);
    return NULL;
}

void worker_free(struct worker *worker)
{
    if (!worker)
        return;
    if (worker->started) {
        sem_post(&worker->work);
        pthread_join(worker->thread, NULL);
        worker->started = false; /* What a last `finish` submits runs at once. */
    }
    worker_reap(worker);
    sem_destroy(&worker->work);
    ring_free(worker->waiting);
    ring_free(worker->done);
    free(worker);
}

bool worker_submit(struct worker *worker, struct job *job)
{
    if (worker->in_hand == WORKER_JOBS_MAX)
        return false;
    worker->in_hand++;
    if (worker->started) {
        ring_push(worker->waiting, &job);
        sem_post(&worker->work);
    } else {
        job->run(job);
        ring_push(worker->done, &job);
    }
    return true;
}

bool worker_reap(struct worker *worker)
{
    bool any = false;
    for (struct job *job; worker && worker->in_hand && ring_pop(worker->done, &job); any = true) {
        worker->in_hand--;
        job->finish(job);
    }
    return any;
}
