/* Clocks and sleeping. */
#include "files.h"
#include <poll.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

/* What sysconf(_SC_CLK_TCK) says. */
enum { TICKS_PER_SECOND = 100 };

/* A negative id is that of some thread's processor time. */
static int wasi_clock(clockid_t clock) {
  switch (clock) {
  case CLOCK_REALTIME:
  case CLOCK_REALTIME_COARSE:
  case CLOCK_TAI: return WASI_REALTIME;
  case CLOCK_MONOTONIC:
  case CLOCK_MONOTONIC_RAW:
  case CLOCK_MONOTONIC_COARSE:
  case CLOCK_BOOTTIME: return WASI_MONOTONIC;
  case CLOCK_PROCESS_CPUTIME_ID: return WASI_PROCESS_TIME;
  default: return clock == CLOCK_THREAD_CPUTIME_ID || clock < 0 ? WASI_THREAD_TIME : -1;
  }
}

static uint64_t now(int clock) {
  uint64_t time;
  __wasi_clock_time_get(clock, 0, NARROW(&time));
  return time;
}

SYSCALL(clock_gettime, clockid_t clock, struct timespec *into) {
  if (wasi_clock(clock) < 0) return -EINVAL;
  uint64_t time = now(wasi_clock(clock));
  *into = (struct timespec){time / NANOSECONDS, time % NANOSECONDS};
  return 0;
}

SYSCALL(clock_getres, clockid_t clock, struct timespec *into) {
  uint64_t step;
  long error = __tutti_errno(__wasi_clock_res_get(wasi_clock(clock), NARROW(&step)));
  if (!error && into) *into = (struct timespec){0, step};
  return error;
}

SYSCALL(clock_nanosleep, clockid_t clock, int flags, const struct timespec *time) {
  if (wasi_clock(clock) < 0 || time->tv_sec < 0 || time->tv_nsec < 0 || time->tv_nsec >= NANOSECONDS) return -EINVAL;
  struct wasi_clock_subscription alarm = {
      .clock = wasi_clock(clock),
      .timeout = time->tv_sec < INT64_MAX / NANOSECONDS ? time->tv_sec * NANOSECONDS + time->tv_nsec : INT64_MAX,
      .is_absolute = (flags & TIMER_ABSTIME) != 0,
  };
  uint64_t event[4];
  uint32_t reported;
  return __tutti_errno(__wasi_poll_oneoff(NARROW(&alarm), NARROW(event), 1, NARROW(&reported)));
}

SYSCALL(nanosleep, const struct timespec *time) { return sys_clock_nanosleep(CLOCK_MONOTONIC, 0, time); }

/* Every open file counts as ready, so these wait only if they are given none, which is an old way to sleep. */
static long ready_or_sleep(int ready, const struct timespec *timeout) {
  return ready ?: sys_nanosleep(timeout ?: &(struct timespec){INT64_MAX});
}

SYSCALL(ppoll, struct pollfd *files, nfds_t count, const struct timespec *timeout) {
  int ready = 0;
  for (struct pollfd *each = files; each < files + count; each++) {
    each->revents = each->fd < 0 ? 0 : __tutti_file(each->fd) ? each->events & (POLLIN | POLLOUT) : POLLNVAL;
    ready += each->revents != 0;
  }
  return ready_or_sleep(ready, timeout);
}

SYSCALL(pselect6, int count, fd_set *reading, fd_set *writing, fd_set *failing, const struct timespec *timeout) {
  int ready = 0;
  for (int fd = 0; fd < count && fd < FD_SETSIZE; fd++) {
    int asked = (reading && FD_ISSET(fd, reading)) + (writing && FD_ISSET(fd, writing));
    if (asked && !__tutti_file(fd)) return -EBADF;
    if (failing) FD_CLR(fd, failing);
    ready += asked;
  }
  return ready_or_sleep(ready, timeout);
}

SYSCALL(times, struct tms *into) {
  enum { TICK = NANOSECONDS / TICKS_PER_SECOND };
  if (into) *into = (struct tms){.tms_utime = now(WASI_PROCESS_TIME) / TICK};
  return now(WASI_MONOTONIC) / TICK;
}

SYSCALL(getrusage, int who, struct rusage *usage) {
  if (who < RUSAGE_CHILDREN || who > RUSAGE_THREAD) return -EINVAL;
  *usage = (struct rusage){0};
  if (who == RUSAGE_CHILDREN) return 0;
  uint64_t microseconds = now(who == RUSAGE_SELF ? WASI_PROCESS_TIME : WASI_THREAD_TIME) / 1000;
  usage->ru_utime = (struct timeval){microseconds / 1000000, microseconds % 1000000};
  usage->ru_maxrss = (size_t)sbrk(0) / 1024;
  return 0;
}
