/* A share of a core for the calling thread, or for one kind of its work. A zeroed one is unspent.
 */
#pragma once

#include <time.h>

struct cpu_budget {
    double spent_s; /* beyond the share */
    double at_s;
};

static inline double thread_cpu_s(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

/* Adds the work that was done since the last call, less the share of the time that has passed. */
static inline void cpu_budget_spend(struct cpu_budget *budget, double now_s, double share,
                                    double work_s)
{
    budget->spent_s += work_s - (now_s - budget->at_s) * share;
    budget->at_s = now_s;
    if (budget->spent_s < 0)
        budget->spent_s = 0;
}
