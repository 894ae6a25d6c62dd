/* Chooses between the two builds of musl's printf and of its parser of numbers. Those for `long double` are six times
 * slower, since that is done in software. */
#include "floatscan.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

int __vfprintf_double(FILE *, const char *, va_list), __vfprintf_long_double(FILE *, const char *, va_list);
double __floatscan_double(FILE *, int, int);
long double __floatscan_long_double(FILE *, int, int);

static int has_long_double(const char *format) {
  for (const char *at = format; (at = strchr(at, 'L')); at++)
    if (at > format && strchr("%0123456789.*$-+ #'", at[-1]) && at[1] && strchr("aefgAEFG", at[1])) return 1;
  return 0;
}

int vfprintf(FILE *file, const char *format, va_list arguments) {
  return (has_long_double(format) ? __vfprintf_long_double : __vfprintf_double)(file, format, arguments);
}

long double __floatscan(FILE *file, int precision, int may_push_back) {
  enum { LONG_DOUBLE = 2 };
  if (precision == LONG_DOUBLE) return __floatscan_long_double(file, precision, may_push_back);
  return __floatscan_double(file, precision, may_push_back);
}
