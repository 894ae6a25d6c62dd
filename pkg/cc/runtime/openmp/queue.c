/* The members' queues of ready tasks, with work stealing. */
#include "tasks.h"

void __omp_enqueue(struct explicit_task *task) {
  struct queue *queue = &task->maker->queue;
  struct team *team = task->maker->team;
  if (!team->has_tasks) team->has_tasks = true;
  lock(&queue->lock);
  task->older = queue->newest;
  task->newer = NULL;
  *(task->older ? &task->older->newer : &queue->oldest) = task;
  queue->newest = task;
  queue->length++;
  unlock(&queue->lock);
  notify(&team->signal);
}

/* It misses remote descendants outside the ancestor's own taskgroup. No wait depends on running those. */
static bool descends(const struct task *task, const struct task *ancestor) {
  for (int generation = 1; generation < GENERATIONS; generation++)
    if (task->lineage[generation] == ancestor->lineage[0]) return true;
  return task->group && task->group->owner_task == ancestor;
}

/* A task that waits for its children takes the newest, depth first. Others take the oldest, which tend to be largest. */
static struct explicit_task *take(struct member *me, struct queue *queue, enum choice choice) {
  if (queue->length == 0) return NULL;
  bool newest_first = choice == DESCENDANTS && queue == &me->queue;
  lock(&queue->lock);
  struct explicit_task *task = newest_first ? queue->newest : queue->oldest;
  while (task && choice == DESCENDANTS && !descends(&task->task, me->task))
    task = newest_first ? task->older : task->newer;
  if (task) {
    *(task->older ? &task->older->newer : &queue->oldest) = task->newer;
    *(task->newer ? &task->newer->older : &queue->newest) = task->older;
    queue->length--;
  }
  unlock(&queue->lock);
  return task;
}

bool __omp_run_queued(struct member *me, enum choice choice) {
  struct team *team = me->team;
  struct explicit_task *task = NULL;
  for (int step = 0; !task && step < team->size; step++)
    task = take(me, &team->members[(me->number + step) % team->size]->queue, choice);
  if (task) __omp_run(me, task);
  return task;
}
