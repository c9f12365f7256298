#include "cli/signals.h"

#include <signal.h>
#include <stddef.h>

#include "base/numbers.h"

static volatile sig_atomic_t stop_came;

static void note_stop(int number)
{
    (void)number;
    stop_came = 1;
}

void signals_catch_stop(void)
{
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP};
    for (int i = 0; i < COUNT_OF(stops); i++) {
        struct sigaction before;
        sigaction(stops[i], NULL, &before);
        if (stops[i] != SIGHUP || before.sa_handler != SIG_IGN) /* nohup keeps its meaning */
            sigaction(stops[i], &(struct sigaction){.sa_handler = note_stop}, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
}

bool signals_stop_came(void)
{
    return stop_came;
}
