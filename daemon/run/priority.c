#include "run/priority.h"

#include <sched.h>

#include "base/monotonic.h"
#include "base/numbers.h"

#define CORE_SHARE 0.5
#define BURST_S 0.02

static void ask_for(struct priority *priority, int level)
{
    if (level == priority->asked)
        return;
    priority->asked = level;
    const int policy = level ? SCHED_FIFO : SCHED_OTHER;
    sched_setscheduler(0, policy | SCHED_RESET_ON_FORK,
                       &(struct sched_param){.sched_priority = level});
}

void priority_keep(struct priority *priority, int wanted, int jack_priority)
{
    const double cpu_s = thread_cpu_s();
    struct cpu_budget *budget = &priority->budget;
    cpu_budget_spend(budget, monotonic_seconds(), CORE_SHARE, cpu_s - priority->cpu_s);
    priority->cpu_s = cpu_s;
    if (budget->spent_s > BURST_S)
        priority->overspent = true;
    else if (budget->spent_s < BURST_S / 2)
        priority->overspent = false;
    /* Work at ordinary priority is no debt: a long flood is forgiven as soon as it ends. */
    budget->spent_s = MIN(budget->spent_s, BURST_S);

    ask_for(priority, priority->overspent ? 0 : MAX(0, MIN(wanted, jack_priority - 1)));
}

void priority_give_up(struct priority *priority)
{
    ask_for(priority, 0);
}
