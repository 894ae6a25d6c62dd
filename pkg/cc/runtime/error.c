/* glibc's <error.h>. */
#include "runtime.h"
#include <error.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

WEAK unsigned error_message_count;

static void report(int status, int number, const char *file, unsigned line, const char *format, va_list arguments) {
  char text[1024];
  vsnprintf(text, sizeof text, format, arguments);
  fflush(stdout);
  const char *colon = number ? ": " : "", *cause = number ? strerror(number) : "";
  if (file) fprintf(stderr, "%s:%s:%u: %s%s%s\n", program_invocation_name, file, line, text, colon, cause);
  else fprintf(stderr, "%s: %s%s%s\n", program_invocation_name, text, colon, cause);
  error_message_count++;
  if (status) exit(status);
}

WEAK void error(int status, int number, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(status, number, NULL, 0, format, arguments);
  va_end(arguments);
}

WEAK void error_at_line(int status, int number, const char *file, unsigned line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(status, number, file, line, format, arguments);
  va_end(arguments);
}
