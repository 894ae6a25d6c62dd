/* The slow halves of waiting.h. Sleeps have no time limit, so that a deadlock among them is reported. */
#include "../threads/threads.h"
#include "openmp.h"
#include <limits.h>
#include <math.h>

/* The first call only registers, so that the condition is checked once more before the sleep. */
void __omp_sleep(struct signal *signal, struct waiter *waiter) {
  if (waiter->seen) __tutti_futex_wait(&signal->word, waiter->seen, INFINITY);
  waiter->seen = waiter->seen ? 0 : atomic_fetch_or(&signal->word, SLEEPERS) | SLEEPERS;
}

/* Adding 1 clears the bit and counts. If the word has changed meanwhile, another thread is waking them. */
void __omp_wake(struct signal *signal, unsigned word) {
  if (atomic_compare_exchange_strong(&signal->word, &word, word + 1)) __tutti_futex_wake(&signal->word, INT_MAX);
}

void __omp_lock_contended(mutex *lock) {
  for (unsigned spins = self()->spins; spins > 0; spins--)
    if (*lock == UNLOCKED && try_lock(lock)) return;
  while (atomic_exchange(lock, CONTENDED) != UNLOCKED) __tutti_futex_wait(lock, CONTENDED, INFINITY);
}

void __omp_wake_one(mutex *lock) { __tutti_futex_wake(lock, 1); }
