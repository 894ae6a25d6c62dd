/* Mutual exclusion: critical sections, reductions, and the program's own locks. */
#include "openmp.h"

/* Clang gives each name of a critical section a zeroed variable, which serves as its mutex. */
void __kmpc_critical(CALLER, mutex *name) { lock(name); }
void __kmpc_critical_with_hint(CALLER, mutex *name, int32_t hint) { lock(name); }
void __kmpc_end_critical(CALLER, mutex *name) { unlock(name); }

/* The answer that makes a thread combine its copies into the original variables, and then call the matching end.
 * Clang itself adds the barrier after a construct without nowait. */
enum { COMBINE_IN_TURN = 1 };

#define REDUCTION(suffix)                                                                                              \
  int32_t __kmpc_reduce##suffix(CALLER, int32_t count, size_t bytes, void *copies, void *combine, mutex *name) {       \
    lock(name);                                                                                                        \
    return COMBINE_IN_TURN;                                                                                            \
  }                                                                                                                    \
  void __kmpc_end_reduce##suffix(CALLER, mutex *name) { unlock(name); }

REDUCTION()
REDUCTION(_nowait)

void __kmpc_flush(const void *location) { atomic_thread_fence(memory_order_seq_cst); }

WEAK void omp_init_lock(omp_lock_t *simple) { *simple = UNLOCKED; }
WEAK void omp_init_lock_with_hint(omp_lock_t *simple, omp_sync_hint_t hint) { omp_init_lock(simple); }
WEAK void omp_destroy_lock(omp_lock_t *simple) {}
WEAK void omp_set_lock(omp_lock_t *simple) { lock((mutex *)simple); }
WEAK void omp_unset_lock(omp_lock_t *simple) { unlock((mutex *)simple); }
WEAK int omp_test_lock(omp_lock_t *simple) { return try_lock((mutex *)simple); }

/* A nested lock belongs to a task, not to a thread. */
static void *_Atomic *owner(omp_nest_lock_t *nested) { return (void *_Atomic *)&nested->__owner; }

static int deepen(omp_nest_lock_t *nested) {
  *owner(nested) = self()->task;
  return ++nested->__depth;
}

WEAK void omp_init_nest_lock(omp_nest_lock_t *nested) { *nested = (omp_nest_lock_t){UNLOCKED, 0, NULL}; }
WEAK void omp_init_nest_lock_with_hint(omp_nest_lock_t *nested, omp_sync_hint_t hint) { omp_init_nest_lock(nested); }
WEAK void omp_destroy_nest_lock(omp_nest_lock_t *nested) {}

WEAK void omp_set_nest_lock(omp_nest_lock_t *nested) {
  if (*owner(nested) != self()->task) lock((mutex *)&nested->__lock);
  deepen(nested);
}

WEAK int omp_test_nest_lock(omp_nest_lock_t *nested) {
  return *owner(nested) == self()->task || try_lock((mutex *)&nested->__lock) ? deepen(nested) : 0;
}

WEAK void omp_unset_nest_lock(omp_nest_lock_t *nested) {
  if (nested->__depth == 0) __tutti_fault("omp_unset_nest_lock: the lock is not set");
  if (--nested->__depth > 0) return;
  *owner(nested) = NULL;
  unlock((mutex *)&nested->__lock);
}
