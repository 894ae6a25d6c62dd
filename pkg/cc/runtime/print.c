/* Programs append with sprintf(line, "%s more", line), which works with glibc. This C library's sprintf starts by
 * emptying its target, so here the text is made apart and then copied. */
#include "runtime.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

WEAK int sprintf(char *target, const char *format, ...) {
  char small[512], *text = small;
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(small, sizeof small, format, arguments);
  va_end(arguments);
  if (length >= (int)sizeof small) {
    va_start(arguments, format);
    length = vasprintf(&text, format, arguments);
    va_end(arguments);
  }
  if (length < 0) return length;
  memcpy(target, text, length + 1);
  if (text != small) free(text);
  return length;
}
