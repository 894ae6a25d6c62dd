/* Cuts a taskloop into tasks. Clang makes one task for all iterations, and the taskgroup around it. */
#include "tasks.h"

enum clause { NO_CLAUSE, GRAINSIZE, NUM_TASKS };

/* Clang passes an empty loop over an `unsigned` as this many iterations, and each task then finds that it has none. */
static const uint64_t MAYBE_EMPTY = (uint64_t)UINT32_MAX + 1;

typedef void duplicator(struct compiled_task *copy, struct compiled_task *original, int32_t has_last);

/* `first` and `last` point into the task. */
void __kmpc_taskloop_5(CALLER, struct compiled_task *compiled, int32_t may_defer, int64_t *first, int64_t *last,
                       int64_t step, int32_t nogroup, int32_t clause, uint64_t value, int32_t strict,
                       duplicator *duplicate) {
  struct member *me = self();
  struct explicit_task *original = task_of(compiled);
  uint64_t count = *last < *first ? 0 : *last - *first + 1;
  if (value == 0 || (count == MAYBE_EMPTY && clause == GRAINSIZE)) clause = NO_CLAUSE;
  bool exact_grain = clause == GRAINSIZE && strict;
  uint64_t tasks = clause == NO_CLAUSE   ? (uint64_t)me->team->size
                   : clause == NUM_TASKS ? value
                   : exact_grain         ? CEILING(count, value)
                                         : MAX(count / value, 1);
  tasks = MIN(tasks, count);

  for (uint64_t index = 0; index < tasks; index++) {
    struct range part =
        exact_grain ? (struct range){index * value, MIN((index + 1) * value, count)} : even_part(count, tasks, index);
    struct explicit_task *task = __omp_copy_task(me, original);
    int64_t *bounds = (int64_t *)task;
    bounds[first - (int64_t *)original] = *first + part.start;
    bounds[last - (int64_t *)original] = *first + part.end - 1;
    if (duplicate) duplicate(&task->compiled, compiled, part.end == count);
    if (may_defer) __omp_submit(me, task, NULL, 0);
    else __omp_run(me, task);
  }
  __omp_discard(me, original);
}

void __kmpc_taskloop(CALLER, struct compiled_task *compiled, int32_t may_defer, int64_t *first, int64_t *last,
                     int64_t step, int32_t nogroup, int32_t clause, uint64_t value, duplicator *duplicate) {
  __kmpc_taskloop_5(location, global_thread, compiled, may_defer, first, last, step, nogroup, clause, value, false,
                    duplicate);
}
