/* Blocks that one thread runs: single, master and masked. */
#include "openmp.h"

/* The first member to reach its nth single construct finds that the team has had n - 1. */
int32_t __kmpc_single(CALLER) {
  struct member *me = self();
  unsigned before = me->singles++;
  return atomic_compare_exchange_strong(&me->team->singles, &before, before + 1);
}

/* `variables` lists the addresses of the caller's variables. The second barrier keeps the source's alive. */
void __kmpc_copyprivate(CALLER, size_t bytes, void *variables, void (*copy)(void *to, void *from), int32_t is_source) {
  struct member *me = self();
  if (is_source) me->team->copyprivate = variables;
  if (!__omp_barrier(me) && !is_source) copy(variables, me->team->copyprivate);
  __omp_barrier(me);
}

int32_t __kmpc_master(CALLER) { return self()->number == 0; }
int32_t __kmpc_masked(CALLER, int32_t filter) { return self()->number == filter; }

void __kmpc_end_single(CALLER) {}
void __kmpc_end_master(CALLER) {}
void __kmpc_end_masked(CALLER) {}
