/* Preloaded into the daemon, it counts the calls that JACK's callbacks must never make, and
 * prints the counts at exit. With TRAP_PROVOKE set it makes one itself, to show that it would tell.
 * While the file named by TRAP_FREEZE exists, the engine's thread hangs. */
#include <dlfcn.h>
#include <jack/jack.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)

static _Thread_local __attribute__((tls_model("initial-exec"))) bool inside;
static _Atomic unsigned periods, timebase_periods, trapped;
static const char *_Atomic last_trapped = "none";
static JackProcessCallback process;
static _Atomic JackTimebaseCallback timebase;
static bool provoke;

static void note(const char *name)
{
    if (inside) {
        trapped++;
        last_trapped = name;
    }
}

/* dlsym allocates, so the allocator is reached by glibc's own names for it. */
#define TRAP_ALLOCATOR(type, name, parameters, arguments) \
    type __libc_##name parameters;                        \
    type name parameters                                  \
    {                                                     \
        note(#name);                                      \
        return __libc_##name arguments;                   \
    }

#define TRAP(type, name, parameters, arguments)                        \
    type name parameters                                               \
    {                                                                  \
        note(#name);                                                   \
        return ((type(*) parameters)dlsym(RTLD_NEXT, #name))arguments; \
    }

// clang-format off
TRAP_ALLOCATOR(void *, malloc, (size_t size), (size))
TRAP_ALLOCATOR(void *, calloc, (size_t count, size_t size), (count, size))
TRAP_ALLOCATOR(void *, realloc, (void *old, size_t size), (old, size))
TRAP_ALLOCATOR(void, free, (void *old), (old))
TRAP(void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size))
TRAP(int, posix_memalign, (void **made, size_t alignment, size_t size), (made, alignment, size))
TRAP(int, munmap, (void *start, size_t size), (start, size))
TRAP(int, pthread_mutex_lock, (pthread_mutex_t *mutex), (mutex))
TRAP(int, pthread_rwlock_rdlock, (pthread_rwlock_t *lock), (lock))
TRAP(int, pthread_rwlock_wrlock, (pthread_rwlock_t *lock), (lock))
TRAP(int, pthread_spin_lock, (pthread_spinlock_t *lock), (lock))
TRAP(int, sem_timedwait, (sem_t *semaphore, const struct timespec *until), (semaphore, until))
TRAP(int, nanosleep, (const struct timespec *wanted, struct timespec *left), (wanted, left))
TRAP(int, usleep, (useconds_t microseconds), (microseconds))
TRAP(int, poll, (struct pollfd *watched, nfds_t count, int timeout), (watched, count, timeout))
TRAP(ssize_t, read, (int descriptor, void *bytes, size_t size), (descriptor, bytes, size))
TRAP(ssize_t, write, (int descriptor, const void *bytes, size_t size), (descriptor, bytes, size))
TRAP(size_t, fwrite, (const void *bytes, size_t size, size_t count, FILE *out), (bytes, size, count, out))
TRAP(int, fputs, (const char *text, FILE *out), (text, out))
TRAP(int, puts, (const char *text), (text))
TRAP(int, vfprintf, (FILE *out, const char *format, va_list values), (out, format, values))
TRAP(int, vsnprintf, (char *out, size_t size, const char *format, va_list values), (out, size, format, values))
// clang-format on

#define TRAP_PRINTER(name, parameters, out)               \
    int name parameters                                   \
    {                                                     \
        va_list values;                                   \
        va_start(values, format);                         \
        const int length = vfprintf(out, format, values); \
        va_end(values);                                   \
        return length;                                    \
    }

// clang-format off
TRAP_PRINTER(printf, (const char *format, ...), stdout)
TRAP_PRINTER(fprintf, (FILE *stream, const char *format, ...), stream)
// clang-format on

int sem_wait(sem_t *semaphore)
{
    const char *freeze = getenv("TRAP_FREEZE");
    char thread[16] = "";
    note("sem_wait");
    prctl(PR_GET_NAME, thread);
    while (freeze && strcmp(thread, "engine") == 0 && access(freeze, F_OK) == 0)
        usleep(10000);
    return ((int (*)(sem_t *))dlsym(RTLD_NEXT, "sem_wait"))(semaphore);
}

static int watched_process(jack_nframes_t frames, void *context)
{
    inside = true;
    if (provoke)
        free(malloc(1));
    const int result = process(frames, context);
    inside = false;
    periods++;
    return result;
}

int jack_set_process_callback(jack_client_t *client, JackProcessCallback callback, void *context)
{
    int (*const set)(jack_client_t *, JackProcessCallback, void *) =
        dlsym(RTLD_NEXT, "jack_set_process_callback");
    process = callback;
    provoke = getenv("TRAP_PROVOKE");
    return set(client, watched_process, context);
}

static void watched_timebase(jack_transport_state_t state, jack_nframes_t frames,
                             jack_position_t *position, int is_new, void *context)
{
    inside = true;
    timebase(state, frames, position, is_new, context);
    inside = false;
    timebase_periods++;
}

int jack_set_timebase_callback(jack_client_t *client, int conditional,
                               JackTimebaseCallback callback, void *context)
{
    int (*const set)(jack_client_t *, int, JackTimebaseCallback, void *) =
        dlsym(RTLD_NEXT, "jack_set_timebase_callback");
    timebase = callback;
    return set(client, conditional, watched_timebase, context);
}

__attribute__((destructor)) static void report(void)
{
    fprintf(stderr, "trap: %u periods, %u calls, last %s; %u of the timebase\n", periods, trapped,
            last_trapped, timebase_periods);
}

// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
