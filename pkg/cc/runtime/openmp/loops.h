/* Loops that a team shares. Clang rewrites each to count up by one, collapsed or not, and passes its first and last
 * value in one of four integer types. */
#pragma once
#include "openmp.h"

#define FOR_EACH_LOOP_TYPE(define)                                                                                     \
  define(4, int32_t, int32_t) define(4u, uint32_t, int32_t) define(8, int64_t, int64_t) define(8u, uint64_t, int64_t)

#define TRIP_COUNT(first, last) ((last) < (first) ? 0 : (uint64_t)(last) - (uint64_t)(first) + 1)

/* Clang's numbers for schedules. */
enum {
  STATIC_CHUNKED = 33,
  STATIC = 34,
  DYNAMIC = 35,
  GUIDED = 36,
  RUNTIME = 37,
  AUTO = 38,
  ORDERED_STATIC_CHUNKED = 65,
  DISTRIBUTE_CHUNKED = 91,
  DISTRIBUTE = 92,
  /* The bits above are monotonic and nonmonotonic. Every schedule here is monotonic, which serves for both. */
  SCHEDULE_MASK = 0xff,
};

/* What the members share of one loop with a dynamic schedule or an ordered clause. A team's form a list, so that
 * after nowait a member can be any number of loops ahead of another. */
struct workshare {
  struct workshare *_Atomic next;
  /* How many members have gone on to the next. */
  atomic_int passed;
  /* The first iteration that nobody has taken, and the first of the chunk whose ordered regions may run. */
  _Atomic uint64_t untaken, turn;
  struct signal signal;
  /* With `ordered(n)`, a bit for each iteration that has passed its source. */
  _Atomic uint64_t posted[];
};

/* Moves the member on to the team's next loop. */
void __omp_next_workshare(struct member *me, size_t posted_words);
