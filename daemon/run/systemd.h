/* What systemd is told: ready, a status line, reloading, stopping, and that we are alive. Without
 * libsystemd, or outside a unit, none of it does anything. Main thread. */
#pragma once

/* systemd takes a notification of up to 4096 bytes. */
enum { SYSTEMD_STATUS_SIZE = 4000 };

/* For config/systemd/reload, which waits for it in the unit's runtime folder: why a reload was
 * refused, or empty text. This needs no libsystemd. */
void systemd_leave_verdict(const char *refusal);

/* The text is systemd's own, as "READY=1". */
void systemd_notify(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* How often the watchdog is to be fed; 0 if there is none. */
double systemd_watchdog_seconds(void);
