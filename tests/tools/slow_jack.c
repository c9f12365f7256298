/* Preloaded into the daemon, it widens a race in jackd2's library. That library's own thread unmaps
 * the semaphore of each client that leaves while it holds a lock, and jack_client_close cancels the
 * thread and then takes the lock. Here the unmapping is slow, and the close falls into it.
 * While the file named by SLOW_JACK_HOLD exists, the daemon waits before it registers a port. */
#include <dlfcn.h>
#include <jack/jack.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

enum { UNMAP_US = 200000, CLOSE_US = 100000, HOLD_POLL_US = 10000 };

/* The library's threads inherit the name of the daemon's thread that calls it. */
static _Thread_local __attribute__((tls_model("initial-exec"))) bool is_the_daemons_thread;

int munmap(void *start, size_t size)
{
    char thread[16] = "";
    prctl(PR_GET_NAME, thread);
    if (strcmp(thread, "jack-client") == 0 && !is_the_daemons_thread) {
        fputs("slow_jack: unmapping\n", stderr);
        usleep(UNMAP_US);
    }
    return (int)syscall(SYS_munmap, start, size);
}

void jack_on_shutdown(jack_client_t *client, JackShutdownCallback callback, void *context)
{
    void (*const set)(jack_client_t *, JackShutdownCallback, void *) =
        dlsym(RTLD_NEXT, "jack_on_shutdown");
    is_the_daemons_thread = true;
    set(client, callback, context);
}

jack_port_t *jack_port_register(jack_client_t *client, const char *name, const char *type,
                                unsigned long flags, unsigned long size)
{
    jack_port_t *(*const add)(jack_client_t *, const char *, const char *, unsigned long,
                              unsigned long) = dlsym(RTLD_NEXT, "jack_port_register");
    const char *hold = getenv("SLOW_JACK_HOLD");
    if (hold && access(hold, F_OK) == 0)
        fputs("slow_jack: holding\n", stderr);
    while (hold && access(hold, F_OK) == 0)
        usleep(HOLD_POLL_US);
    return add(client, name, type, flags, size);
}

int jack_client_close(jack_client_t *client)
{
    int (*const leave)(jack_client_t *) = dlsym(RTLD_NEXT, "jack_client_close");
    is_the_daemons_thread = true;
    usleep(CLOSE_US);
    return leave(client);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
