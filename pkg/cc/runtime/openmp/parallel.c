/* Parallel regions: how many threads one gets, and how they are started, sent into it and ended. */
#include "openmp.h"
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>

static void run_region(struct member *me) {
  const struct region *region = &me->team->region;
  __omp_enter(me);
  region->call(region->outlined, &(int32_t){0}, &(int32_t){me->number}, region->captured);
  __omp_join(me);
}

/* The life of every member but the first. A region without code ends it. */
static void *serve(void *member) {
  struct member *me = member;
  for (;;) {
    WAIT_UNTIL(&me->signal, me->spins, me->regions_sent != me->regions_left);
    if (!me->team->region.call) return NULL;
    run_region(me);
    me->regions_left++;
    notify(&me->signal);
  }
}

static void send(struct member *member) {
  member->regions_sent++;
  notify(&member->signal);
}

/* The leader goes on as soon as a region's barrier opens, when others may still be looking through the team. */
static void wait_until_idle(struct team *team) {
  for (int number = 1; number < team->size; number++) {
    struct member *member = team->members[number];
    WAIT_UNTIL(&member->signal, team->members[0]->spins, member->regions_left == member->regions_sent);
  }
}

void __omp_end_threads(struct team *team) {
  wait_until_idle(team);
  team->region.call = NULL;
  for (int number = 1; number < team->member_count; number++) {
    send(team->members[number]);
    pthread_join(team->members[number]->thread, NULL);
  }
}

static bool start_thread(struct team *team) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (__omp_settings.stack_bytes) pthread_attr_setstacksize(&attributes, __omp_settings.stack_bytes);
  struct member *member = __omp_add_member(team);
  bool started = pthread_create(&member->thread, &attributes, serve, member) == 0;
  pthread_attr_destroy(&attributes);
  if (!started) free(team->members[--team->member_count]);
  return started;
}

/* The team stays smaller if no more threads can be started. */
static void resize(struct team *team, int size) {
  if (team->cannot_grow) size = MIN(size, team->member_count);
  if (size == team->size) return;
  wait_until_idle(team);
  while (team->member_count < size && !team->cannot_grow) team->cannot_grow = !start_thread(team);
  team->outstanding = team->size = MIN(size, team->member_count);
}

/* Takes as many of `wanted` further threads as the limit allows. */
static int reserve_threads(struct team *initial, int wanted, int limit) {
  int busy = initial->busy_threads, granted;
  do granted = MAX(MIN(wanted, limit - 1 - busy), 0);
  while (!atomic_compare_exchange_weak(&initial->busy_threads, &busy, busy + granted));
  return granted;
}

/* Readies the team that `outer` leads for a region that asks for `size` threads. */
static struct team *open_team(struct member *outer, int size) {
  const struct controls *controls = &outer->task->controls;
  if (!outer->inner) outer->inner = __omp_new_team(outer);
  struct team *enclosing = outer->team, *team = outer->inner;
  outer->request = (struct request){0};
  if (enclosing->active_level >= controls->max_active_levels) size = 1;
  if (controls->dynamic) size = MIN(size, MAX(__omp_settings.cores / enclosing->width, 1));
  if (controls->thread_limit < INT_MAX) {
    team->reserved_threads = reserve_threads(enclosing->initial, size - 1, controls->thread_limit);
    size = 1 + team->reserved_threads;
  }
  resize(team, size);

  team->initial = enclosing->initial;
  team->level = enclosing->level + 1;
  team->active_level = enclosing->active_level + (team->size > 1);
  team->width = enclosing->width * team->size;
  team->controls = *controls;
  int listed = __omp_settings.threads[MIN(team->level, SUPPORTED_LEVELS)];
  if (listed) team->controls.threads = listed;
  return team;
}

static void close_team(struct team *team) {
  __omp_member = team->outer;
  if (team->reserved_threads) team->initial->busy_threads -= team->reserved_threads;
  team->reserved_threads = 0;
  __omp_reset_team(team);
}

/* pkg/cc/openmp.ts puts this in the place of __kmpc_fork_call. */
void __tutti_omp_fork_call(region_caller *call, int32_t count, void *outlined, ...) {
  void *captured[count + 1];
  READ_CAPTURED(captured, count, outlined);
  struct member *outer = self();
  struct team *team = open_team(outer, outer->request.threads ?: outer->task->controls.threads);
  team->region = (struct region){call, outlined, captured};
  for (int number = 1; number < team->size; number++) send(team->members[number]);
  run_region(team->members[0]);
  close_team(team);
}

/* With a false `if` clause, clang calls the region's code itself, between these two. */
void __kmpc_serialized_parallel(CALLER) { __omp_enter(open_team(self(), 1)->members[0]); }

void __kmpc_end_serialized_parallel(CALLER) {
  struct member *me = self();
  __omp_join(me);
  close_team(me->team);
}

void __kmpc_push_num_threads(CALLER, int32_t threads) {
  if (threads < 0) __tutti_fault("the num_threads clause was given a negative number");
  self()->request.threads = threads;
}

void __kmpc_push_proc_bind(CALLER, int32_t policy) {}
