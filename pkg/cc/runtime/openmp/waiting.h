/* How OpenMP's threads wait: they spin for a moment if each has a core, and then sleep in the futex. */
#pragma once
#include <stdatomic.h>
#include <stdbool.h>

/* An event count. Whoever makes a condition true that others may wait for then calls `notify`. */
struct signal {
  /* The lowest bit says that someone may be asleep. The others count the wakings. */
  atomic_uint word;
};

enum { SLEEPERS = 1 };

struct waiter {
  unsigned spins;
  /* The signal's word, once the waiter has said that it will sleep. Otherwise 0. */
  unsigned seen;
};

void __omp_sleep(struct signal *signal, struct waiter *waiter);
void __omp_wake(struct signal *signal, unsigned word);

/* One step of a wait. The caller checks its condition before each. */
static inline void wait_step(struct signal *signal, struct waiter *waiter) {
  if (waiter->spins > 0) waiter->spins--;
  else __omp_sleep(signal, waiter);
}

#define WAIT_UNTIL(signal, spins, condition)                                                                           \
  for (struct waiter waiter = {spins, 0}; !(condition);) wait_step(signal, &waiter)

static inline void notify(struct signal *signal) {
  unsigned word = signal->word;
  if (word & SLEEPERS) __omp_wake(signal, word);
}

typedef atomic_int mutex;

enum { UNLOCKED, LOCKED, CONTENDED };

void __omp_lock_contended(mutex *lock);
void __omp_wake_one(mutex *lock);

static inline bool try_lock(mutex *lock) { return atomic_compare_exchange_strong(lock, &(int){UNLOCKED}, LOCKED); }

static inline void lock(mutex *lock) {
  if (!try_lock(lock)) __omp_lock_contended(lock);
}

static inline void unlock(mutex *lock) {
  if (atomic_exchange(lock, UNLOCKED) == CONTENDED) __omp_wake_one(lock);
}
