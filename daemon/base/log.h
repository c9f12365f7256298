/* Lines for people, on standard error. Whatever text goes in, exactly one line comes out: control
 * characters are escaped. Under systemd each line carries its priority. Any thread but JACK's. */
#pragma once

/* The numbers are syslog's. */
enum log_level { LOG_LEVEL_ERROR = 3, LOG_LEVEL_WARNING = 4, LOG_LEVEL_INFO = 6 };

/* From now on a line that standard error cannot take at once is dropped, and counted in the next.
 */
void log_never_wait(void);

void log_print(enum log_level level, const char *format, ...) __attribute__((format(printf, 2, 3)));
