/* Explicit tasks. A task waits in its maker's queue once its dependences allow, and any member may take it from there.
 * It then runs to its end on that thread, above whatever waited there. */
#pragma once
#include "openmp.h"

/* The start of what clang fills in. Its private variables follow. */
struct compiled_task {
  void *shared;
  int32_t (*run)(int32_t global_thread, struct compiled_task *);
  int32_t part;
  int32_t (*destroy)(int32_t global_thread, struct compiled_task *);
  int32_t priority;
};

struct explicit_task {
  struct task task, *parent;
  struct member *maker;
  struct explicit_task *older, *newer;
  /* Of all this, with what clang fills in and the shared variables. */
  size_t bytes;
  /* Its code, and with `detach` its event. */
  atomic_int unfinished_parts;
  /* Whether its parent, group and team count it. They need not if it completes before its maker goes on. */
  bool counted;
  /* Its maker waits until it is ready, so it goes to no queue. */
  bool awaited;
  bool has_destructors, has_next_part;
  /* One for each variable of its depend clauses, and how many of those wait for an earlier sibling. */
  struct access *accesses;
  int access_count;
  atomic_int blocked_accesses;
  _Alignas(max_align_t) struct compiled_task compiled;
};

struct taskgroup {
  struct taskgroup *outer;
  atomic_int incomplete;
  atomic_bool cancelled;
  struct task_reduction *reductions;
  int reduction_count;
  /* Who waits at its end. */
  struct member *owner;
  struct task *owner_task;
};

/* One item of a depend clause, as clang passes it. */
struct dependence {
  uintptr_t address;
  size_t bytes;
  uint8_t kind;
};

static inline struct explicit_task *task_of(struct compiled_task *compiled) {
  return (struct explicit_task *)((char *)compiled - offsetof(struct explicit_task, compiled));
}

/* Unique within the team, and never 0. */
static inline uint64_t next_serial(struct member *me) { return ++me->tasks_made << 16 | me->number; }

/* queue.c */

/* What a waiting thread may run. Outside a barrier that is only what descends from the waiting task: another might
 * want a lock which that task holds. */
enum choice { ANY_TASK, DESCENDANTS };

void __omp_enqueue(struct explicit_task *task);
/* Runs one ready task, if there is any. */
bool __omp_run_queued(struct member *me, enum choice choice);

#define WORK_UNTIL(me, choice, condition)                                                                              \
  for (struct waiter waiter = {(me)->spins, 0}; !(condition);) {                                                       \
    if ((me)->team->has_tasks && __omp_run_queued(me, choice)) waiter.spins = (me)->spins;                             \
    else wait_step(&(me)->team->signal, &waiter);                                                                      \
  }

/* tasks.c */
struct explicit_task *__omp_copy_task(struct member *me, const struct explicit_task *original);
/* Queues the task or runs it, once the dependences allow. */
void __omp_submit(struct member *me, struct explicit_task *task, const struct dependence *dependences, int count);
void __omp_run(struct member *me, struct explicit_task *task);
/* Destroys a task that was never submitted. */
void __omp_discard(struct member *me, struct explicit_task *task);
void __omp_free_spares(struct member *member);
/* Returns when no call of omp_fulfill_event, which may come from any thread, is under way. */
void __omp_wait_for_events(void);

/* dependences.c */
/* Puts the task after the siblings that it depends on. Says whether it is ready; otherwise it is queued later. */
bool __omp_add_accesses(struct explicit_task *task, const struct dependence *dependences, int count);
void __omp_remove_accesses(struct explicit_task *task);
void __omp_free_dependences(struct task *parent);

/* taskgroup.c */
bool __omp_is_cancelled(const struct team *team, const struct taskgroup *group);
bool __omp_owner_must_take_part(const struct member *me, const struct taskgroup *group);
