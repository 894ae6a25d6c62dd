/* Makes and frees teams and their members. Starting threads is left to parallel.c, so that a program without a
 * parallel region needs none. */
#include "tasks.h"
#include <stdlib.h>
#include <string.h>

/* Enough for a lock that is held for a few instructions, and too few to keep a core from others. */
enum { CROWDED_SPINS = 100 };

_Thread_local struct member *__omp_member;

static void *cleared(void *memory, size_t bytes) {
  if (!memory) __tutti_fault("OpenMP ran out of memory");
  return memset(memory, 0, bytes);
}

void *__omp_allocate(size_t bytes) { return cleared(malloc(bytes), bytes); }

void *__omp_allocate_lines(size_t bytes) {
  return cleared(aligned_alloc(CACHE_LINE, CEILING(bytes, CACHE_LINE) * CACHE_LINE), bytes);
}

struct member *__omp_add_member(struct team *team) {
  struct member *member = __omp_allocate_lines(sizeof *member), **members = team->members;
  member->team = team;
  member->implicit.references = 1;
  member->number = team->member_count++;
  team->members = __omp_allocate(team->member_count * sizeof *members);
  for (int number = 0; number < member->number; number++) team->members[number] = members[number];
  free(members);
  return team->members[member->number] = member;
}

struct team *__omp_new_team(struct member *outer) {
  struct team *team = __omp_allocate_lines(sizeof *team);
  team->outer = outer;
  team->outstanding = team->size = 1;
  __omp_add_member(team);
  return team;
}

/* A store costs more than a load, and most regions leave nothing. */
void __omp_reset_team(struct team *team) {
  if (team->singles) team->singles = 0;
  if (team->has_tasks) team->has_tasks = false;
  if (team->region_cancelled) team->region_cancelled = false;
  __omp_free_workshares(team);
}

void __omp_enter(struct member *member) {
  struct team *team = member->team;
  member->spins = team->width <= __omp_settings.cores ? __omp_settings.spins : CROWDED_SPINS;
  member->singles = 0;
  member->workshare = NULL;
  member->saw_cancellation = false;
  member->task = &member->implicit;
  member->implicit.controls = team->controls;
  member->implicit.lineage[0] = next_serial(member);
  __omp_member = member;
}

static void free_team(struct team *team) {
  if (team->member_count > 1) __omp_end_threads(team);
  for (int number = 0; number < team->member_count; number++) {
    struct member *member = team->members[number];
    if (member->inner) free_team(member->inner);
    if (member->league) free_team(member->league);
    __omp_free_dependences(&member->implicit);
    __omp_free_spares(member);
    free(member);
  }
  __omp_free_workshares(team);
  free(team->members);
  free(team);
}

/* A thread of the program's own takes its teams with it when it ends. */
static void end_initial_team(void *team) {
  __omp_wait_for_events();
  __omp_member = NULL;
  free_team(team);
}

static pthread_key_t initial_team;

static void make_key(void) { pthread_key_create(&initial_team, end_initial_team); }

struct member *__omp_initial_member(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, make_key);
  __omp_read_settings();
  struct team *team = __omp_new_team(NULL);
  team->initial = team;
  team->controls = __omp_settings.initial;
  team->team_count = team->width = 1;
  pthread_setspecific(initial_team, team);
  __omp_enter(team->members[0]);
  return __omp_member;
}

int32_t __kmpc_global_thread_num(const void *location) { return 0; }
