/* Loops with `ordered(n)`, in which an iteration waits for earlier ones that it names. */
#include "loops.h"
#include <stdlib.h>

enum { WORD_BITS = 64 };

/* Clang counts each of the n loops from 0 by 1. */
struct dimension {
  int64_t first, extent, step;
};

void __kmpc_doacross_init(CALLER, int32_t count, const struct dimension *dimensions) {
  struct member *me = self();
  uint64_t iterations = 1, *extents = __omp_allocate(count * sizeof *extents);
  for (int index = 0; index < count; index++) iterations *= extents[index] = MAX(dimensions[index].extent, 0);
  me->loop.dimensions = count;
  me->loop.extents = extents;
  __omp_next_workshare(me, CEILING(iterations, WORD_BITS));
}

void __kmpc_doacross_fini(CALLER) {
  struct loop *loop = &self()->loop;
  free(loop->extents);
  loop->extents = NULL;
}

/* Gives the word that holds an iteration's bit, or null if it lies outside the loops. */
static _Atomic uint64_t *locate(struct member *me, const uint64_t *iteration, uint64_t *bit) {
  uint64_t flat = 0;
  for (int index = 0; index < me->loop.dimensions; index++) {
    if (iteration[index] >= me->loop.extents[index]) return NULL;
    flat = flat * me->loop.extents[index] + iteration[index];
  }
  *bit = (uint64_t)1 << flat % WORD_BITS;
  return &me->workshare->posted[flat / WORD_BITS];
}

void __kmpc_doacross_wait(CALLER, const uint64_t *sink) {
  struct member *me = self();
  uint64_t bit;
  _Atomic uint64_t *word = locate(me, sink, &bit);
  if (word) WAIT_UNTIL(&me->workshare->signal, me->spins, *word & bit);
}

void __kmpc_doacross_post(CALLER, const uint64_t *source) {
  struct member *me = self();
  uint64_t bit;
  _Atomic uint64_t *word = locate(me, source, &bit);
  if (word) *word |= bit;
  notify(&me->workshare->signal);
}
