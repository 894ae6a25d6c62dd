/* Times a cache line's round trip between the first two cores, every few milliseconds, while a benchmark runs.
 *
 * Prints "when nanoseconds" per line, with `when` in milliseconds since 1970, until it is ended. A sample takes both
 * cores for some tens of microseconds. It is for Linux, and is built with gcc.
 */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

enum { PERIOD_NS = 8000000, PATIENCE_NS = 100000, BUNCHES = 3, TRIPS = 16, SECOND_NS = 1000000000 };

static _Alignas(128) atomic_llong line;

static long long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_REALTIME, &time);
  return time.tv_sec * (long long)SECOND_NS + time.tv_nsec;
}

/* False if the other thread has not got its core in time. */
static int await(long long value, long long deadline) {
  for (unsigned looks = 1; atomic_load_explicit(&line, memory_order_acquire) != value; looks++)
    if (looks % 4096 == 0 && now() > deadline) return 0;
  return 1;
}

/* The two threads count up in turn, from `start`. Gives the time of the fastest bunch's trips, or 0. */
static double sample(int core, long long start) {
  long long count = start, deadline = now() + PATIENCE_NS, least = PATIENCE_NS;
  for (int bunch = 0; bunch < BUNCHES; bunch++) {
    long long began = now();
    for (int trip = 0; trip < TRIPS; trip++, count += 2) {
      if (core == 1 && !await(count, deadline)) return 0;
      atomic_store_explicit(&line, count + core, memory_order_release);
      if (core == 0 && !await(count + 1, deadline)) return 0;
    }
    long long took = now() - began;
    if (took < least) least = took;
  }
  return (double)least / TRIPS;
}

static void *watch(void *second) {
  int core = second != NULL;
  cpu_set_t cores;
  CPU_ZERO(&cores);
  CPU_SET(core, &cores);
  sched_setaffinity(0, sizeof cores, &cores);
  /* Without the right to this, more samples are missed. */
  sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){.sched_priority = 1});
  for (;;) {
    long long start = (now() / PERIOD_NS + 1) * PERIOD_NS;
    clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &(struct timespec){start / SECOND_NS, start % SECOND_NS}, NULL);
    double nanoseconds = sample(core, start);
    if (core == 0 && nanoseconds > 0) printf("%.1f %.0f\n", start / 1e6, nanoseconds), fflush(stdout);
  }
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, watch, &thread);
  watch(NULL);
}
