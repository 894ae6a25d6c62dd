/* The omp_* routines that ask about a team or change its controls, the clock, and the error directive. */
#include "../threads/threads.h"
#include "openmp.h"
#include <stdio.h>
#include <time.h>

static struct controls *controls(void) { return &self()->task->controls; }

WEAK int omp_get_thread_num(void) { return self()->number; }
WEAK int omp_get_num_threads(void) { return self()->team->size; }
WEAK int omp_get_num_procs(void) { return __tutti_cores(); }
WEAK int omp_get_thread_limit(void) { return controls()->thread_limit; }
WEAK int omp_in_parallel(void) { return self()->team->active_level > 0; }
WEAK int omp_in_final(void) { return self()->task->final; }
WEAK int omp_in_explicit_task(void) { return self()->task->explicit; }
WEAK int omp_get_cancellation(void) { return settings()->cancellation; }
WEAK int omp_get_max_task_priority(void) { return settings()->max_task_priority; }

WEAK void omp_set_num_threads(int threads) { controls()->threads = MAX(threads, 1); }
WEAK int omp_get_max_threads(void) { return controls()->threads; }

/* omp_get_max_threads in a source whose pragmas are ignored. A program may divide its work by the answer. */
int __tutti_omp_max_threads(void) { return __omp_end_threads ? controls()->threads : 1; }

WEAK void omp_set_dynamic(int dynamic) { controls()->dynamic = dynamic; }
WEAK int omp_get_dynamic(void) { return controls()->dynamic; }

WEAK void omp_set_schedule(omp_sched_t schedule, int chunk) {
  omp_sched_t kind = schedule & ~omp_sched_monotonic;
  if (kind < omp_sched_static || kind > omp_sched_auto) return;
  controls()->schedule = schedule;
  if (kind != omp_sched_auto) controls()->chunk = MAX(chunk, kind != omp_sched_static);
}

WEAK void omp_get_schedule(omp_sched_t *schedule, int *chunk) {
  *schedule = controls()->schedule;
  *chunk = controls()->chunk;
}

WEAK void omp_set_max_active_levels(int levels) {
  if (levels >= 0) controls()->max_active_levels = MIN(levels, SUPPORTED_LEVELS);
}

WEAK void omp_set_nested(int nested) {
  controls()->max_active_levels = nested ? SUPPORTED_LEVELS : MIN(controls()->max_active_levels, 1);
}

WEAK int omp_get_nested(void) { return controls()->max_active_levels > MAX(self()->team->active_level, 1); }
WEAK int omp_get_max_active_levels(void) { return controls()->max_active_levels; }
WEAK int omp_get_supported_active_levels(void) { return SUPPORTED_LEVELS; }
WEAK int omp_get_level(void) { return self()->team->level; }
WEAK int omp_get_active_level(void) { return self()->team->active_level; }

/* Null if there is no such level. */
static struct member *ancestor(int level) {
  struct member *member = self();
  if (level < 0 || level > member->team->level) return NULL;
  while (member->team->level > level) member = member->team->outer;
  return member;
}

WEAK int omp_get_ancestor_thread_num(int level) { return ancestor(level) ? ancestor(level)->number : -1; }
WEAK int omp_get_team_size(int level) { return ancestor(level) ? ancestor(level)->team->size : -1; }

WEAK omp_proc_bind_t omp_get_proc_bind(void) { return omp_proc_bind_false; }
WEAK int omp_get_num_places(void) { return 0; }
WEAK int omp_get_place_num(void) { return -1; }
WEAK int omp_get_place_num_procs(int place) { return 0; }
WEAK void omp_get_place_proc_ids(int place, int *cores) {}
WEAK int omp_get_partition_num_places(void) { return 0; }
WEAK void omp_get_partition_place_nums(int *places) {}

static double seconds(int (*read)(clockid_t, struct timespec *)) {
  struct timespec time;
  read(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

WEAK double omp_get_wtime(void) { return seconds(clock_gettime); }
WEAK double omp_get_wtick(void) { return seconds(clock_getres); }

enum { SEVERITY_WARNING = 1 };

void __kmpc_error(const void *location, int32_t severity, const char *message) {
  if (!message) message = "an OpenMP error directive was reached";
  if (severity != SEVERITY_WARNING) __tutti_fault(message);
  fprintf(stderr, "warning: %s\n", message);
}
