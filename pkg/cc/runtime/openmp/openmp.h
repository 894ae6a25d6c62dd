/* The OpenMP runtime: the omp_* routines, and the __kmpc_* calls that clang makes of the pragmas.
 *
 * A team runs a parallel region. Each of its threads is a member, and always runs some task: the implicit one, which
 * is the region's code, or an explicit one. Outside any region a thread is the only member of its initial team.
 * A member keeps the team that it last led, threads and all, so that a later region starts nothing and
 * threadprivate variables keep their values. Where the standard leaves a choice, this follows gcc's libgomp. */
#pragma once
/* The version that clang announces to programs, which <omp.h> looks for. */
#define _OPENMP 202011

#include "../runtime.h"
#include "waiting.h"
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What clang passes first: a place in the source, and __kmpc_global_thread_num's result. A thread finds its member
 * through a thread-local variable instead. In wasm every parameter must be declared, used or not. */
#define CALLER const void *location, int32_t global_thread

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CEILING(a, b) ((a) / (b) + ((a) % (b) != 0))

enum {
  CACHE_LINE = 64,
  SUPPORTED_LEVELS = 255,
  /* How many of its ancestors a task knows, itself included. */
  GENERATIONS = 8,
};

/* The standard's internal control variables of which each task has a copy. */
struct controls {
  int threads, thread_limit, max_active_levels;
  omp_sched_t schedule;
  int chunk, device;
  bool dynamic;
  omp_allocator_handle_t allocator;
};

/* What the environment sets for the whole program. */
struct settings {
  struct controls initial;
  /* OMP_NUM_THREADS for each level of nesting, and then zeros. */
  int threads[SUPPORTED_LEVELS + 1];
  /* This rank's part of the machine's cores. It is 0 if ranks outnumber cores. */
  int cores;
  /* How often a thread with a core to itself checks before it sleeps. */
  unsigned spins;
  bool cancellation;
  /* These are 0 if unset. */
  size_t stack_bytes;
  int teams, teams_thread_limit, max_task_priority;
};

struct task {
  struct controls controls;
  /* The innermost taskgroup. */
  struct taskgroup *group;
  /* 1 until the task is complete, and 1 for each incomplete child. */
  atomic_int references;
  bool explicit, final;
  /* What its children read and write, from their depend clauses. */
  struct dependences *dependences;
  /* Serial numbers: its own, its parent's, and so on. They stay valid when those tasks are gone. */
  uint64_t lineage[GENERATIONS];
};

/* The tasks that a member made and that are ready to run. */
struct queue {
  mutex lock;
  atomic_int length;
  struct explicit_task *oldest, *newest;
};

/* A thread's view of the loop that it takes chunks from. Iterations count from 0. */
struct loop {
  omp_sched_t schedule;
  uint64_t base, count, chunk, chunks_taken;
  /* The present chunk, and the iteration in it. */
  uint64_t start, end, iteration;
  /* Whether the next chunk's ordered regions still wait for this one. */
  bool ordered, holds_turn;
  /* With `ordered(n)`, the number of iterations in each of the n loops. */
  int dimensions;
  uint64_t *extents;
};

/* What clauses ask of the next region. 0 is the default. */
struct request {
  int threads, teams, thread_limit;
};

struct member {
  struct team *team;
  int number;
  unsigned spins;
  struct task *task, implicit;
  /* The teams that it leads in a parallel construct, and in a teams construct. */
  struct team *inner, *league;
  struct request request;

  /* How far it has come through the team's constructs. */
  unsigned singles;
  struct workshare *workshare;
  struct loop loop;
  bool saw_cancellation;

  uint64_t tasks_made;
  /* A task with `detach` that is about to be started. */
  struct explicit_task *detached;
  /* The memory of complete tasks, for reuse. */
  struct explicit_task *spares;
  int spare_count;

  _Alignas(CACHE_LINE) struct queue queue;

  /* For a member that has a thread of its own: the regions that it was sent into, and those that it has left. */
  _Alignas(CACHE_LINE) atomic_uint regions_sent, regions_left;
  struct signal signal;
  pthread_t thread;
};

/* Calls `outlined` with its exact signature, as wasm demands. pkg/cc/openmp.ts makes one for each that occurs. */
typedef void region_caller(void *outlined, int32_t *global_thread, int32_t *number, void **captured);

/* A region's code, which clang has moved into a function, and the variables that it captures. */
struct region {
  region_caller *call;
  void *outlined, **captured;
};

/* Each of the arguments after `last` has the size of a pointer. */
#define READ_CAPTURED(captured, count, last)                                                                           \
  va_list arguments;                                                                                                   \
  va_start(arguments, last);                                                                                           \
  for (int index = 0; index < count; index++) captured[index] = va_arg(arguments, void *);                             \
  va_end(arguments)

struct team {
  /* The member that leads this team from the enclosing one. */
  struct member *outer;
  /* The enclosing team at level 0. It counts the busy threads beneath it, if there is a thread limit. */
  struct team *initial;
  /* The first `size` take part. The size changes only while all but the first are idle. */
  struct member **members;
  int size, member_count;
  bool cannot_grow;
  /* At level 0, its place in a teams construct. */
  int team_number, team_count;

  /* The leader sets these for each region. */
  _Alignas(CACHE_LINE) struct region region;
  struct controls controls;
  int level, active_level;
  /* How many threads run if every enclosing team has such a team in each member. */
  int width;
  int reserved_threads;
  atomic_int busy_threads;
  atomic_bool has_tasks, region_cancelled, loop_cancelled;
  atomic_uint singles;
  void *copyprivate;
  struct workshare *_Atomic workshares;

  /* What the barrier still waits for: members that have not arrived, and tasks that are not complete. */
  _Alignas(CACHE_LINE) atomic_int outstanding;
  atomic_uint generation;
  struct signal signal;
};

/* settings.c */
extern struct settings __omp_settings;
void __omp_read_settings(void);

/* For a caller that may be the first to use OpenMP. */
static inline struct settings *settings(void) {
  __omp_read_settings();
  return &__omp_settings;
}

/* members.c */
extern _Thread_local struct member *__omp_member;
struct member *__omp_initial_member(void);
/* Zeroed memory. The job fails if there is none. */
void *__omp_allocate(size_t bytes);
/* The same, in cache lines of its own. */
void *__omp_allocate_lines(size_t bytes);
struct member *__omp_add_member(struct team *team);
struct team *__omp_new_team(struct member *outer);
/* Clears what a region has left in its team. */
void __omp_reset_team(struct team *team);
/* Makes the calling thread this member, at the start of its team's region. */
void __omp_enter(struct member *member);

static inline struct member *self(void) { return __omp_member ? __omp_member : __omp_initial_member(); }

/* parallel.c. Weak, so that only a parallel region links it, and with it the start of threads. */
WEAK void __omp_end_threads(struct team *team);

/* barrier.c */
/* Says whether the region is cancelled. */
bool __omp_barrier(struct member *me);
/* The barrier at a region's end. */
void __omp_join(struct member *me);
/* Takes one from what the team's barrier waits for. */
void __omp_count_down(struct team *team);

/* workshare.c */
void __omp_free_workshares(struct team *team);

struct range {
  uint64_t start, end;
};

/* The first parts take one more if `count` does not divide. */
static inline struct range even_part(uint64_t count, uint64_t parts, uint64_t index) {
  uint64_t each = count / parts, extra = count % parts, start = index * each + MIN(index, extra);
  return (struct range){start, start + each + (index < extra)};
}
