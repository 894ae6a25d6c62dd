/* The teams construct. As under gcc without an accelerator, the teams run one after another on the calling thread. */
#include "openmp.h"
#include <stdarg.h>

void __kmpc_push_num_teams(CALLER, int32_t teams, int32_t thread_limit) {
  self()->request = (struct request){.teams = MAX(teams, 0), .thread_limit = MAX(thread_limit, 0)};
}

/* pkg/cc/openmp.ts puts this in the place of __kmpc_fork_teams. */
void __tutti_omp_fork_teams(region_caller *call, int32_t count, void *outlined, ...) {
  void *captured[count + 1];
  READ_CAPTURED(captured, count, outlined);
  struct member *outer = self();
  struct request request = outer->request;
  outer->request = (struct request){0};

  if (!outer->league) outer->league = __omp_new_team(outer);
  struct team *team = outer->league;
  team->initial = team;
  team->width = outer->team->width;
  team->team_count = request.teams ?: __omp_settings.teams ?: 1;
  team->controls = outer->task->controls;
  team->controls.thread_limit = request.thread_limit ?: __omp_settings.teams_thread_limit ?: team->controls.thread_limit;
  for (team->team_number = 0; team->team_number < team->team_count; team->team_number++) {
    __omp_enter(team->members[0]);
    call(outlined, &(int32_t){0}, &(int32_t){0}, captured);
    __omp_join(team->members[0]);
    __omp_reset_team(team);
  }
  __omp_member = outer;
}

/* From the thread_limit clause of a target construct, which clang wraps in a task of its own. */
void __kmpc_set_thread_limit(CALLER, int32_t limit) {
  if (limit > 0) self()->task->controls.thread_limit = limit;
}

WEAK int omp_get_num_teams(void) { return self()->team->initial->team_count; }
WEAK int omp_get_team_num(void) { return self()->team->initial->team_number; }
WEAK int omp_get_max_teams(void) { return settings()->teams; }
WEAK int omp_get_teams_thread_limit(void) { return settings()->teams_thread_limit; }

WEAK void omp_set_num_teams(int teams) {
  if (teams >= 0) settings()->teams = teams;
}

WEAK void omp_set_teams_thread_limit(int limit) {
  if (limit >= 0) settings()->teams_thread_limit = limit;
}
