/* The life of an explicit task: made, submitted, run, complete and freed. */
#include "tasks.h"
#include <stdlib.h>
#include <string.h>

/* Flags from clang. */
enum { FINAL = 0x2, HAS_DESTRUCTORS = 0x8 };

enum {
  /* With more ready tasks than this for each member, their maker runs new ones itself. That bounds their memory. */
  QUEUED_PER_MEMBER = 64,
  /* Tasks up to this size reuse each other's memory, because threads take turns in malloc. */
  SPARE_BYTES = 512,
  MAX_SPARES = 256,
};

static struct explicit_task *allocate(struct member *me, size_t bytes) {
  struct explicit_task *spare = me->spares;
  if (bytes > SPARE_BYTES || !spare) return __omp_allocate(MAX(bytes, SPARE_BYTES));
  me->spares = spare->older;
  me->spare_count--;
  return spare;
}

static void drop_reference(struct member *me, struct task *task) {
  /* An implicit task keeps its own reference. */
  if (--task->references > 0) return;
  struct explicit_task *unused = (struct explicit_task *)task;
  __omp_free_dependences(task);
  if (unused->bytes > SPARE_BYTES || me->spare_count == MAX_SPARES) return free(unused);
  unused->older = me->spares;
  me->spares = unused;
  me->spare_count++;
}

void __omp_free_spares(struct member *member) {
  for (struct explicit_task *spare; (spare = member->spares); free(spare)) member->spares = spare->older;
}

static struct explicit_task *new_task(struct member *me, size_t bytes) {
  struct task *parent = me->task;
  struct explicit_task *task = allocate(me, bytes);
  *task = (struct explicit_task){
      .task = {parent->controls, parent->group, .references = 1, .explicit = true, .final = parent->final},
      .parent = parent,
      .maker = me,
      .bytes = bytes,
      .unfinished_parts = 1,
  };
  task->task.lineage[0] = next_serial(me);
  memcpy(task->task.lineage + 1, parent->lineage, (GENERATIONS - 1) * sizeof *parent->lineage);
  return task;
}

struct compiled_task *__kmpc_omp_task_alloc(CALLER, int32_t flags, size_t compiled_bytes, size_t shared_bytes,
                                            int32_t (*run)(int32_t, struct compiled_task *)) {
  size_t shared = offsetof(struct explicit_task, compiled) + CEILING(compiled_bytes, sizeof(void *)) * sizeof(void *);
  struct explicit_task *task = new_task(self(), shared + shared_bytes);
  task->task.final |= (flags & FINAL) != 0;
  task->has_destructors = flags & HAS_DESTRUCTORS;
  task->compiled.shared = (char *)task + shared;
  task->compiled.run = run;
  return &task->compiled;
}

struct compiled_task *__kmpc_omp_target_task_alloc(CALLER, int32_t flags, size_t compiled_bytes, size_t shared_bytes,
                                                   int32_t (*run)(int32_t, struct compiled_task *), int64_t device) {
  return __kmpc_omp_task_alloc(location, global_thread, flags, compiled_bytes, shared_bytes, run);
}

struct explicit_task *__omp_copy_task(struct member *me, const struct explicit_task *original) {
  struct explicit_task *copy = allocate(me, original->bytes);
  memcpy(copy, original, original->bytes);
  copy->task.lineage[0] = next_serial(me);
  copy->compiled.shared = (char *)copy + ((char *)original->compiled.shared - (char *)original);
  return copy;
}

static void start_counting(struct explicit_task *task) {
  if (task->counted) return;
  task->counted = true;
  task->parent->references++;
  if (task->task.group) task->task.group->incomplete++;
  task->maker->team->outstanding++;
}

/* Each count may end a wait, after which what was counted in may be gone. So the team's comes last. */
static void finish_part(struct member *me, struct explicit_task *task) {
  if (--task->unfinished_parts > 0) return;
  struct team *team = task->maker->team;
  bool counted = task->counted;
  if (task->accesses) __omp_remove_accesses(task);
  if (counted) {
    if (task->task.group) task->task.group->incomplete--;
    drop_reference(me, task->parent);
  }
  drop_reference(me, &task->task);
  if (!counted) return;
  __omp_count_down(team);
  notify(&team->signal);
}

void __omp_discard(struct member *me, struct explicit_task *task) {
  if (task->has_destructors) task->compiled.destroy(0, &task->compiled);
  finish_part(me, task);
}

/* Clang cuts an untied task into parts, each of which submits the task again for the next. */
static void run_parts(struct explicit_task *task) {
  while (task->has_next_part) {
    task->has_next_part = false;
    task->compiled.run(0, &task->compiled);
  }
}

void __omp_run(struct member *me, struct explicit_task *task) {
  struct task *suspended = me->task;
  me->task = &task->task;
  task->has_next_part = task->compiled.run && !__omp_is_cancelled(me->team, task->task.group);
  run_parts(task);
  me->task = suspended;
  __omp_discard(me, task);
}

static bool runs_at_once(const struct member *me, const struct explicit_task *task) {
  return task->parent->final || me->team->level == 0 || me->queue.length >= QUEUED_PER_MEMBER * me->team->size ||
         __omp_owner_must_take_part(me, task->task.group);
}

void __omp_submit(struct member *me, struct explicit_task *task, const struct dependence *dependences, int count) {
  bool at_once = runs_at_once(me, task);
  me->detached = NULL;
  if (!at_once || count > 0) start_counting(task);
  if (count > 0 && !__omp_add_accesses(task, dependences, count)) return;
  if (at_once) __omp_run(me, task);
  else __omp_enqueue(task);
}

int32_t __kmpc_omp_task(CALLER, struct compiled_task *compiled) {
  struct member *me = self();
  struct explicit_task *task = task_of(compiled);
  if (me->task == &task->task) task->has_next_part = true;
  else __omp_submit(me, task, NULL, 0);
  return 0;
}

/* Clang leaves the second list empty. */
int32_t __kmpc_omp_task_with_deps(CALLER, struct compiled_task *compiled, int32_t count,
                                  const struct dependence *dependences, int32_t second_count, void *second_list) {
  __omp_submit(self(), task_of(compiled), dependences, count);
  return 0;
}

/* With a false `if` clause, clang calls the task's code itself, between these two. */
void __kmpc_omp_task_begin_if0(CALLER, struct compiled_task *compiled) {
  struct member *me = self();
  me->detached = NULL;
  me->task = &task_of(compiled)->task;
}

void __kmpc_omp_task_complete_if0(CALLER, struct compiled_task *compiled) {
  struct member *me = self();
  struct explicit_task *task = task_of(compiled);
  run_parts(task);
  me->task = task->parent;
  __omp_discard(me, task);
}

int32_t __kmpc_omp_taskwait(CALLER) {
  struct member *me = self();
  WORK_UNTIL(me, DESCENDANTS, me->task->references == 1);
  return 0;
}

/* For `taskwait depend`, and before a task with `depend` and a false `if`. A task without code stands for either,
 * unless the latter has `detach`: then it outlasts its code, and later siblings must wait for it. */
void __kmpc_omp_taskwait_deps_51(CALLER, int32_t count, const struct dependence *dependences, int32_t second_count,
                                 void *second_list, int32_t nowait) {
  struct member *me = self();
  struct explicit_task *detached = me->detached, *task = detached ?: new_task(me, sizeof *task);
  if (nowait && !detached) return __omp_submit(me, task, dependences, count);
  me->detached = NULL;
  task->awaited = true;
  if (!__omp_add_accesses(task, dependences, count)) WORK_UNTIL(me, DESCENDANTS, task->blocked_accesses == 0);
  if (!detached) finish_part(me, task);
}

int32_t __kmpc_omp_taskyield(CALLER, int32_t part) {
  __omp_run_queued(self(), DESCENDANTS);
  return 0;
}

int32_t __kmpc_omp_reg_task_with_affinity(CALLER, void *compiled, int32_t count, void *list) { return 0; }

void *__kmpc_task_allow_completion_event(CALLER, struct compiled_task *compiled) {
  struct explicit_task *task = self()->detached = task_of(compiled);
  task->unfinished_parts++;
  start_counting(task);
  return task;
}

static mutex events;

WEAK void omp_fulfill_event(omp_event_handle_t event) {
  struct member *me = self();
  lock(&events);
  finish_part(me, (struct explicit_task *)event);
  unlock(&events);
}

void __omp_wait_for_events(void) {
  lock(&events);
  unlock(&events);
}
