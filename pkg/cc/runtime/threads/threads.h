/* What the rest of the runtime may ask about threads. None of it makes a program one that starts them. */
#pragma once
#include "../runtime.h"

/* Sleeps while `*word` is `expected`, until woken. Returns 0, -EAGAIN, -ETIMEDOUT or -EINTR, and may wake for no reason.
 * A thread that waits for INFINITY milliseconds counts as blocked, and a rank whose threads all are has a deadlock. */
int __tutti_futex_wait(volatile void *word, int expected, double milliseconds);

/* Wakes up to `count` of the threads that sleep on `word`, oldest first, and returns how many. */
int __tutti_futex_wake(volatile void *word, int count);

/* The cores of this machine, and the ranks that share them. */
IMPORT(tutti, cores) int __tutti_cores(void);
IMPORT(tutti, local_ranks) int __tutti_local_ranks(void);
