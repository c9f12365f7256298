#include "run/systemd.h"

#ifdef HAVE_SYSTEMD

#include <stdarg.h>
#include <stdio.h>
#include <systemd/sd-daemon.h>

/* Three turns can be missed before the watchdog bites. */
enum { FEEDS_PER_TIMEOUT = 4 };

void systemd_notify(const char *format, ...)
{
    char text[256];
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
