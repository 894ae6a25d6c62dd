/* qsort as a merge sort. The C library's smoothsort is several times slower, and programs written on Linux
 * rely, unawares, on glibc's keeping equal elements in order. */
#include "runtime.h"
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef int Compare(const void *, const void *);

/* Merges two adjacent runs through `spare`, which holds the first. The choice is arithmetic, not a branch,
 * since on unsorted data no predictor can guess it. */
static inline __attribute__((always_inline)) void merge(char *out, char *right, char *end, size_t size,
                                                        Compare *compare, char *spare) {
  char *left = spare, *left_end = spare + (right - out);
  memcpy(spare, out, right - out);
  for (; left < left_end && right < end; out += size) {
    size_t from_right = compare(left, right) > 0;
    memcpy(out, from_right ? right : left, size);
    right += from_right * size;
    left += (1 - from_right) * size;
  }
  memcpy(out, left, left_end - left);
}

/* For the usual sizes an element moves by one load and one store. */
#define DEFINE_SORT(name, SIZE)                                                          \
  static void name(char *base, size_t count, size_t size, Compare *compare, char *spare) { \
    char *middle = base + count / 2 * SIZE;                                              \
    if (count > 3) name(base, count / 2, SIZE, compare, spare);                          \
    if (count > 2) name(middle, count - count / 2, SIZE, compare, spare);                \
    merge(base, middle, base + count * SIZE, SIZE, compare, spare);                      \
  }
DEFINE_SORT(sort4, 4)
DEFINE_SORT(sort8, 8)
DEFINE_SORT(sort16, 16)
DEFINE_SORT(sort_any, size)

static int forward(const void *a, const void *b, void *compare) { return ((Compare *)compare)(a, b); }

WEAK void qsort(void *base, size_t count, size_t size, Compare *compare) {
  if (count < 2 || size == 0) return;
  char *spare = malloc(count / 2 * size);
  if (!spare) return __qsort_r(base, count, size, forward, compare);
  (size == 4 ? sort4 : size == 8 ? sort8 : size == 16 ? sort16 : sort_any)(base, count, size, compare, spare);
  free(spare);
}
