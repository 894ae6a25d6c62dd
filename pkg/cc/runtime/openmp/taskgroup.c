/* Taskgroups, and the reductions that their tasks take part in. */
#include "tasks.h"
#include <stdlib.h>

/* One variable of a reduction clause, as clang describes it. */
struct reduction_item {
  /* Where the result goes. Under `reduction(task, ...)` that is a thread's private copy of the original. */
  void *target, *original;
  size_t bytes;
  void (*initialise)(void *copy, void *original);
  void (*destroy)(void *copy);
  void (*combine)(void *into, void *copy);
  /* Whether its size is known only at run time. */
  int32_t variable_length;
};

struct task_reduction {
  struct reduction_item item;
  /* For each member, made when it first runs a task that takes part. */
  void *_Atomic *copies;
};

void __kmpc_taskgroup(CALLER) {
  struct member *me = self();
  struct taskgroup *group = __omp_allocate(sizeof *group);
  group->outer = me->task->group;
  group->owner = me;
  group->owner_task = me->task;
  me->task->group = group;
}

static void finish_reduction(struct task_reduction *reduction, int members) {
  for (int number = 0; number < members; number++) {
    void *copy = reduction->copies[number];
    if (!copy) continue;
    reduction->item.combine(reduction->item.target, copy);
    if (reduction->item.destroy) reduction->item.destroy(copy);
    free(copy);
  }
  free(reduction->copies);
}

void __kmpc_end_taskgroup(CALLER) {
  struct member *me = self();
  struct taskgroup *group = me->task->group;
  WORK_UNTIL(me, DESCENDANTS, group->incomplete == 0);
  for (int index = 0; index < group->reduction_count; index++)
    finish_reduction(&group->reductions[index], me->team->size);
  me->task->group = group->outer;
  free(group->reductions);
  free(group);
}

bool __omp_is_cancelled(const struct team *team, const struct taskgroup *group) {
  if (!__omp_settings.cancellation) return false;
  while (group && !group->cancelled) group = group->outer;
  return group || team->region_cancelled;
}

struct taskgroup *__kmpc_taskred_init(int32_t global_thread, int32_t count, const struct reduction_item *items) {
  struct member *me = self();
  struct taskgroup *group = me->task->group;
  group->reductions = __omp_allocate(count * sizeof *group->reductions);
  group->reduction_count = count;
  for (int index = 0; index < count; index++)
    group->reductions[index] = (struct task_reduction){items[index], __omp_allocate(me->team->size * sizeof(void *))};
  return group;
}

/* Under `reduction(task, ...)` each member has a taskgroup of its own around its part of the construct. */
struct taskgroup *__kmpc_taskred_modifier_init(CALLER, int32_t is_loop, int32_t count,
                                               const struct reduction_item *items) {
  __kmpc_taskgroup(location, global_thread);
  return __kmpc_taskred_init(global_thread, count, items);
}

void __kmpc_task_reduction_modifier_fini(CALLER, int32_t is_loop) { __kmpc_end_taskgroup(location, global_thread); }

/* A task within a task knows the variable by its parent's copy. */
static bool is_of(const struct task_reduction *reduction, const void *address, int members) {
  for (int number = 0; number < members; number++)
    if (reduction->copies[number] == address) return true;
  return reduction->item.target == address || reduction->item.original == address;
}

void *__kmpc_task_reduction_get_th_data(int32_t global_thread, struct taskgroup *named, void *address) {
  struct member *me = self();
  for (struct taskgroup *group = me->task->group; group; group = group->outer) {
    for (int index = 0; index < group->reduction_count; index++) {
      struct task_reduction *reduction = &group->reductions[index];
      if (!is_of(reduction, address, me->team->size)) continue;
      if (reduction->copies[me->number]) return reduction->copies[me->number];
      void *copy = reduction->copies[me->number] = __omp_allocate_lines(reduction->item.bytes);
      reduction->item.initialise(copy, reduction->item.original ?: reduction->item.target);
      return copy;
    }
  }
  __tutti_fault("a task has in_reduction for a variable that no enclosing taskgroup or region reduces");
}

/* Clang's `combine` for an array of variable length reads that length from a thread-local variable, which only a task
 * that takes part sets. So the thread that will combine runs its tasks itself until one has. */
bool __omp_owner_must_take_part(const struct member *me, const struct taskgroup *group) {
  for (; group && group->owner == me; group = group->outer) {
    for (int index = 0; index < group->reduction_count; index++) {
      const struct task_reduction *reduction = &group->reductions[index];
      if (reduction->item.variable_length && !reduction->copies[me->number]) return true;
    }
    /* Further out are only the groups of other tasks, whose number a recursion does not bound. */
    if (group->owner_task != me->task) break;
  }
  return false;
}
