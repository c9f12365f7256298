/* Lines for people, on standard error. Whatever text goes in, exactly one line comes out: control
 * characters are escaped. Under systemd each line carries its priority. Any thread but JACK's. */
#pragma once

/* The numbers are syslog's. */
enum notice_level { NOTICE_ERROR = 3, NOTICE_WARNING = 4, NOTICE_INFO = 6 };

/* From now on a line that standard error cannot take at once is dropped, and counted in the next.
 */
void notice_never_wait(void);

void notice(enum notice_level level, const char *format, ...) __attribute__((format(printf, 2, 3)));
