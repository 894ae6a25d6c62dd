/* Reads the OMP_* environment variables, on the first use of OpenMP. A bad value gets a warning, and is ignored. */
#include "../threads/threads.h"
#include "openmp.h"
#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A spin takes about a nanosecond, and a wake-up tens of microseconds. Even an active wait must end in a sleep. */
enum { SPINS = 200000, ACTIVE_SPINS = 20000000 };

enum { LEAST_STACK_BYTES = 16384 };

struct settings __omp_settings;

static const char *const SCHEDULES[] = {"static", "dynamic", "guided", "auto", NULL};

/* Each `take` moves past what it recognises, and the spaces after it. */
static void skip_spaces(const char **text) {
  while (isspace((unsigned char)**text)) ++*text;
}

static bool take(const char **text, const char *word) {
  if (strncasecmp(*text, word, strlen(word)) != 0) return false;
  *text += strlen(word);
  skip_spaces(text);
  return true;
}

/* Gives the word's index, or -1. */
static int take_one_of(const char **text, const char *const *words) {
  for (int index = 0; words[index]; index++)
    if (take(text, words[index])) return index;
  return -1;
}

/* Gives -1 unless there is a number from 0 to INT_MAX. */
static int take_number(const char **text) {
  char *end;
  long long number = strtoll(*text, &end, 10);
  if (end == *text || number < 0 || number > INT_MAX) return -1;
  *text = end;
  skip_spaces(text);
  return number;
}

/* Each parser changes its own copy of the settings, which counts only if it returns true and leaves no text. */
typedef bool parser(const char **text, struct settings *settings);

static bool parse_threads(const char **text, struct settings *settings) {
  int levels = 0;
  do {
    if (levels == SUPPORTED_LEVELS || (settings->threads[levels++] = take_number(text)) < 1) return false;
  } while (take(text, ","));
  settings->initial.threads = settings->threads[0];
  if (levels > 1) settings->initial.max_active_levels = SUPPORTED_LEVELS;
  return true;
}

static bool parse_schedule(const char **text, struct settings *settings) {
  int modifier = take_one_of(text, (const char *[]){"nonmonotonic", "monotonic", NULL});
  if (modifier >= 0 && !take(text, ":")) return false;
  omp_sched_t kind = omp_sched_static + take_one_of(text, SCHEDULES);
  int chunk = take(text, ",") ? take_number(text) : 0;
  bool monotonic = modifier < 0 ? kind == omp_sched_static : modifier;
  settings->initial.schedule = kind | (monotonic ? omp_sched_monotonic : 0);
  settings->initial.chunk = MAX(chunk, kind != omp_sched_static);
  return kind >= omp_sched_static && chunk >= 0;
}

static bool parse_stack_size(const char **text, struct settings *settings) {
  int number = take_number(text), unit = take_one_of(text, (const char *[]){"b", "k", "m", "g", NULL});
  size_t bytes = (size_t)number << 10 * (unit < 0 ? 1 : unit);
  settings->stack_bytes = MAX(bytes, LEAST_STACK_BYTES);
  return number > 0 && bytes < UINT32_MAX;
}

static bool parse_wait_policy(const char **text, struct settings *settings) {
  int active = take_one_of(text, (const char *[]){"passive", "active", NULL});
  settings->spins = active ? ACTIVE_SPINS : 0;
  return active >= 0;
}

static bool parse_truth(const char **text, bool *truth) {
  int index = take_one_of(text, (const char *[]){"false", "true", NULL});
  *truth = index;
  return index >= 0;
}

static bool parse_nested(const char **text, struct settings *settings) {
  bool nested, valid = parse_truth(text, &nested);
  settings->initial.max_active_levels = nested ? SUPPORTED_LEVELS : 1;
  return valid;
}

static bool displaying;

static bool parse_display(const char **text, struct settings *settings) {
  int index = take_one_of(text, (const char *[]){"false", "true", "verbose", NULL});
  displaying = index > 0 && !**text;
  return index >= 0;
}

#define TRUTH(name, field)                                                                                             \
  static bool name(const char **text, struct settings *settings) { return parse_truth(text, &settings->field); }
#define NUMBER(name, field, least)                                                                                     \
  static bool name(const char **text, struct settings *settings) {                                                     \
    return (settings->field = take_number(text)) >= least;                                                             \
  }

TRUTH(parse_dynamic, initial.dynamic)
TRUTH(parse_cancellation, cancellation)
NUMBER(parse_levels, initial.max_active_levels, 0)
NUMBER(parse_thread_limit, initial.thread_limit, 1)
NUMBER(parse_device, initial.device, 0)
NUMBER(parse_priority, max_task_priority, 0)
NUMBER(parse_teams, teams, 1)
NUMBER(parse_teams_thread_limit, teams_thread_limit, 1)

/* Of the three that set the levels of nesting, the later one wins. */
static const struct variable {
  const char *name;
  parser *parse;
  const char *expected;
} VARIABLES[] = {
    {"OMP_NUM_THREADS", parse_threads, "a number from 1, or one for each level of nesting, as in 4,2"},
    {"OMP_NESTED", parse_nested, "true or false"},
    {"OMP_MAX_ACTIVE_LEVELS", parse_levels, "a number from 0"},
    {"OMP_SCHEDULE", parse_schedule, "static, dynamic, guided or auto, and perhaps a chunk size, as in dynamic,4"},
    {"OMP_STACKSIZE", parse_stack_size, "a size below 4G, as in 512K or 16M"},
    {"OMP_DYNAMIC", parse_dynamic, "true or false"},
    {"OMP_THREAD_LIMIT", parse_thread_limit, "a number from 1"},
    {"OMP_WAIT_POLICY", parse_wait_policy, "active or passive"},
    {"OMP_CANCELLATION", parse_cancellation, "true or false"},
    {"OMP_MAX_TASK_PRIORITY", parse_priority, "a number from 0"},
    {"OMP_DEFAULT_DEVICE", parse_device, "a number from 0"},
    {"OMP_NUM_TEAMS", parse_teams, "a number from 1"},
    {"OMP_TEAMS_THREAD_LIMIT", parse_teams_thread_limit, "a number from 1"},
    {"OMP_DISPLAY_ENV", parse_display, "true, false or verbose"},
};

static void read_variable(const struct variable *variable) {
  const char *value = getenv(variable->name), *text = value;
  if (!value || !*value) return;
  struct settings changed = __omp_settings;
  skip_spaces(&text);
  if (variable->parse(&text, &changed) && !*text) __omp_settings = changed;
  else fprintf(stderr, "warning: %s=%s is ignored; it takes %s\n", variable->name, value, variable->expected);
}

static void display(void) {
  const struct controls *initial = &__omp_settings.initial;
  fprintf(stderr,
          "OPENMP DISPLAY ENVIRONMENT BEGIN\n  _OPENMP = '%d'\n  OMP_NUM_THREADS = '%d'\n  OMP_SCHEDULE = '%s,%d'\n"
          "  OMP_DYNAMIC = '%s'\n  OMP_MAX_ACTIVE_LEVELS = '%d'\n  OMP_THREAD_LIMIT = '%d'\n"
          "  OMP_CANCELLATION = '%s'\nOPENMP DISPLAY ENVIRONMENT END\n",
          _OPENMP, initial->threads, SCHEDULES[(initial->schedule & ~omp_sched_monotonic) - omp_sched_static],
          initial->chunk, initial->dynamic ? "true" : "false", initial->max_active_levels, initial->thread_limit,
          __omp_settings.cancellation ? "true" : "false");
}

static void read_settings(void) {
  struct controls *initial = &__omp_settings.initial;
  __omp_settings.cores = __tutti_cores() / __tutti_local_ranks();
  __omp_settings.spins = SPINS;
  *initial = (struct controls){
      .threads = MAX(__omp_settings.cores, 1),
      .thread_limit = INT_MAX,
      .max_active_levels = 1,
      .schedule = omp_sched_dynamic,
      .chunk = 1,
      .allocator = omp_default_mem_alloc,
  };
  for (size_t index = 0; index < sizeof VARIABLES / sizeof *VARIABLES; index++) read_variable(&VARIABLES[index]);
  initial->max_active_levels = MIN(initial->max_active_levels, SUPPORTED_LEVELS);
  if (displaying) display();
}

void __omp_read_settings(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_settings);
}

WEAK void omp_display_env(int verbose) {
  __omp_read_settings();
  display();
}
