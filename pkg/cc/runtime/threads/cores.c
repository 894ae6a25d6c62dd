/* The machine's cores: how many there are, and giving one up. */
#include "threads.h"
#include "libc.h"
#include <string.h>

/* sysconf and std::thread::hardware_concurrency count these. */
SYSCALL(sched_getaffinity, int thread, size_t bytes, unsigned char *cores) {
  memset(cores, 0, bytes);
  for (size_t core = 0, count = __tutti_cores(); core < count && core / 8 < bytes; core++) cores[core / 8] |= 1 << core % 8;
  return bytes;
}

/* A worker cannot be bound to a core. Programs that try give up if it fails, and run as well without. */
SYSCALL(sched_setaffinity) { return 0; }

/* A worker cannot yield, and its shortest sleep takes as long as a hundred yields on Linux. */
SYSCALL(sched_yield) {
  enum { YIELDS_PER_SLEEP = 64 };
  static const double SHORTEST_MILLISECONDS = 0.001;
  static _Thread_local unsigned yields;
  if (libc.threaded && ++yields % YIELDS_PER_SLEEP == 0) __tutti_futex_wait(&yields, yields, SHORTEST_MILLISECONDS);
  return 0;
}
