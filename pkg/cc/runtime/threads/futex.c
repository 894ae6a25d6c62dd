/* Sleeping on a word of memory, which is how every lock, condition and join blocks. */
#include "threads.h"
#include "libc.h"
#include "futex.h"
#include "syscall.h"
#include <math.h>
#include <stdint.h>
#include <time.h>

enum { WOKEN, DIFFERS, TIMED_OUT, INTERRUPTED };
IMPORT(tutti, futex_wait) int __tutti_wait(Address word, int expected, double milliseconds);
IMPORT(tutti, futex_wake) int __tutti_wake(Address word, int count);

/* Nobody can wake the only thread. */
static int wait_alone(volatile int *word, int expected, double milliseconds) {
  if (*word != expected) return -EAGAIN;
  if (isinf(milliseconds)) return __tutti_wait(NARROW(word), expected, milliseconds), 0;
  long seconds = fmin(milliseconds / 1e3, INT32_MAX);
  __syscall(SYS_nanosleep, (&(struct timespec){seconds, fmod(milliseconds, 1e3) * 1e6}), 0);
  return -ETIMEDOUT;
}

int __tutti_futex_wait(volatile void *word, int expected, double milliseconds) {
  static const int results[] = {[WOKEN] = 0, [DIFFERS] = -EAGAIN, [TIMED_OUT] = -ETIMEDOUT, [INTERRUPTED] = -EINTR};
  if (!libc.threaded) return wait_alone(word, expected, milliseconds);
  return results[__tutti_wait(NARROW(word), expected, milliseconds)];
}

int __tutti_futex_wake(volatile void *word, int count) { return libc.threaded ? __tutti_wake(NARROW(word), count) : 0; }

SYSCALL(futex, volatile int *word, int operation, int value, const struct timespec *timeout) {
  if ((uintptr_t)word % sizeof *word) return -EINVAL;
  switch (operation & ~FUTEX_PRIVATE) {
  case FUTEX_WAIT: return __tutti_futex_wait(word, value, timeout ? timeout->tv_sec * 1e3 + timeout->tv_nsec / 1e6 : INFINITY);
  case FUTEX_WAKE: return __tutti_futex_wake(word, value);
  /* Those that Linux would move to another word wake, and find their own way there. The fourth argument counts them. */
  case FUTEX_REQUEUE: return __tutti_futex_wake(word, value + (intptr_t)timeout);
  default: return -ENOSYS;
  }
}
