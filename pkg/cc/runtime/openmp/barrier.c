/* A team's barrier, and the cancellation of regions and loops, which ends at one.
 * It is a central counter of members and tasks. Members run tasks while they wait, and whoever counts the last
 * arrival or completion opens the barrier by starting a new generation. */
#include "tasks.h"

/* A generation's lowest bit says that the region was cancelled before it began. All members thus agree on that. */
enum { CANCELLED = 1, NEXT_GENERATION = 2 };

void __omp_count_down(struct team *team) {
  if (--team->outstanding > 0) return;
  if (team->loop_cancelled) team->loop_cancelled = false;
  unsigned generation = (team->generation & ~CANCELLED) + NEXT_GENERATION + team->region_cancelled;
  team->outstanding = team->size;
  team->generation = generation;
  notify(&team->signal);
}

static bool meet(struct member *me) {
  struct team *team = me->team;
  unsigned generation = team->generation;
  __omp_count_down(team);
  WORK_UNTIL(me, ANY_TASK, team->generation != generation);
  return team->generation & CANCELLED;
}

/* After a cancellation each member passes one barrier, wherever it is, and then only the one at the region's end. */
bool __omp_barrier(struct member *me) {
  if (!me->saw_cancellation) me->saw_cancellation = meet(me);
  return me->saw_cancellation;
}

void __omp_join(struct member *me) {
  if (meet(me) && !me->saw_cancellation) meet(me);
}

void __kmpc_barrier(CALLER) { __omp_barrier(self()); }
int32_t __kmpc_cancel_barrier(CALLER) { return __omp_barrier(self()); }

enum construct { PARALLEL = 1, LOOP, SECTIONS, TASKGROUP };

/* Null if cancellation is off, or there is no such construct. */
static atomic_bool *cancellation_flag(enum construct construct) {
  struct member *me = self();
  if (!__omp_settings.cancellation) return NULL;
  if (construct == TASKGROUP) return me->task->group ? &me->task->group->cancelled : NULL;
  return construct == PARALLEL ? &me->team->region_cancelled : &me->team->loop_cancelled;
}

int32_t __kmpc_cancel(CALLER, int32_t construct) {
  atomic_bool *flag = cancellation_flag(construct);
  return flag && (*flag = true);
}

int32_t __kmpc_cancellationpoint(CALLER, int32_t construct) {
  atomic_bool *flag = cancellation_flag(construct);
  return flag && (construct == TASKGROUP ? __omp_is_cancelled(self()->team, self()->task->group) : *flag);
}
