/* memcpy and its kin, for the C library's own calls. A program's calls become wasm's instructions, which take about
 * 10 ns to start, so here a short run is done by two loads and two stores that may overlap. */
#include "runtime.h"
#include <string.h>

#define BOTH_ENDS(bytes)                                  \
  if (length >= bytes) {                                  \
    char first[bytes], last[bytes];                       \
    __builtin_memcpy(first, from, bytes);                 \
    __builtin_memcpy(last, from + length - bytes, bytes); \
    __builtin_memcpy(to + length - bytes, last, bytes);   \
    return __builtin_memcpy(to, first, bytes);            \
  }

static inline void *move(char *to, const char *from, size_t length) {
  if (length > 64) return __builtin_memmove(to, from, length);
  if (length >= 8) {
    BOTH_ENDS(32) BOTH_ENDS(16) BOTH_ENDS(8)
  }
  BOTH_ENDS(4) BOTH_ENDS(2) BOTH_ENDS(1)
  return to;
}

WEAK void *memcpy(void *to, const void *from, size_t length) { return move(to, from, length); }
WEAK void *memmove(void *to, const void *from, size_t length) { return move(to, from, length); }

#define FILL_ENDS(bytes)                                       \
  if (length >= bytes) {                                       \
    __builtin_memset((char *)to + length - bytes, byte, bytes); \
    return __builtin_memset(to, byte, bytes);                  \
  }

WEAK void *memset(void *to, int byte, size_t length) {
  if (length > 32) return __builtin_memset(to, byte, length);
  FILL_ENDS(16) FILL_ENDS(8) FILL_ENDS(4) FILL_ENDS(2) FILL_ENDS(1)
  return to;
}
