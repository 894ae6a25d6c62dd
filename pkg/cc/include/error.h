/* glibc's way to report an error. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

extern unsigned error_message_count;
void error(int status, int number, const char *format, ...) __attribute__((__format__(__printf__, 3, 4)));
void error_at_line(int status, int number, const char *file, unsigned line, const char *format, ...)
    __attribute__((__format__(__printf__, 5, 6)));

#ifdef __cplusplus
}
#endif
