#include "run/systemd.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"

/* The folder is in memory, so this does not wait for a disk. */
void systemd_leave_verdict(const char *refusal)
{
    const char *folder = getenv("RUNTIME_DIRECTORY");
    char path[PATH_MAX], draft[PATH_MAX];
    if (!folder)
        return;
    snprintf(path, sizeof path, "%s/terrasong-reload", folder);
    snprintf(draft, sizeof draft, "%s/terrasong-reload.new", folder);
    FILE *file = fopen(draft, "we");
    if (file && *refusal)
        fprintf(file, "the reload was refused: %s\n", refusal);
    if (!file || fclose(file) != 0 || rename(draft, path) != 0)
        log_print(LOG_LEVEL_WARNING, "%s: cannot be written: %s", path, strerror(errno));
}

#ifdef HAVE_SYSTEMD

#include <stdarg.h>
#include <systemd/sd-daemon.h>

/* Three turns can be missed before the watchdog bites. */
enum { FEEDS_PER_TIMEOUT = 4 };

void systemd_notify(const char *format, ...)
{
    char text[sizeof "STATUS=" + SYSTEMD_STATUS_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    sd_notify(0, text);
}

double systemd_watchdog_seconds(void)
{
    uint64_t timeout_us;
    return sd_watchdog_enabled(0, &timeout_us) > 0 ? (double)timeout_us * 1e-6 / FEEDS_PER_TIMEOUT
                                                   : 0;
}

#else

void systemd_notify(const char *format, ...)
{
    (void)format;
}

double systemd_watchdog_seconds(void)
{
    return 0;
}

#endif
