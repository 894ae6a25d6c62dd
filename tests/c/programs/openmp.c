/* OpenMP's constructs, a function for each topic. The first argument picks it. A failed check prints its line.
 * It is also valid under gcc, whose library gives the same output. */
#include <limits.h>
#include <mpi.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : (void)printf("line %d: %s\n", __LINE__, #condition))
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define ME omp_get_thread_num()

enum { THREADS = 3, N = 1000 };

static void raise_flag(int *flag) { __atomic_store_n(flag, 1, __ATOMIC_SEQ_CST); }

static void await_flag(int *flag) {
  while (!__atomic_load_n(flag, __ATOMIC_SEQ_CST)) usleep(100);
}

static int team_size(void) {
  int size = 0;
#pragma omp parallel
#pragma omp atomic
  size++;
  return size;
}

#define TEN(each, p) each(p##0) each(p##1) each(p##2) each(p##3) each(p##4) each(p##5) each(p##6) each(p##7) each(p##8) each(p##9)
#define SEVENTY(each) TEN(each, 1) TEN(each, 2) TEN(each, 3) TEN(each, 4) TEN(each, 5) TEN(each, 6) TEN(each, 7)
#define DECLARE(n) int v##n = n;
#define ADD(n) +v##n

static int own = 7;
#pragma omp threadprivate(own)

static void *lead_a_team(void *size) {
  omp_set_num_threads(2);
  *(int *)size = team_size();
  return NULL;
}

static void regions(void) {
  CHECK(!omp_in_parallel() && omp_get_level() == 0 && omp_get_num_threads() == 1 && omp_get_max_threads() == THREADS);
  for (int round = 0; round < 200; round++) {
    int size = 1 + round * round % 5, seen = 0;
#pragma omp parallel num_threads(size) reduction(| : seen)
    seen = 1 << ME;
    CHECK(seen == (1 << size) - 1);
  }
#pragma omp parallel if (getenv("NO_SUCH_VARIABLE")) num_threads(2)
  CHECK(omp_get_num_threads() == 1 && omp_get_level() == 1 && !omp_in_parallel());
  CHECK(team_size() == THREADS);

  SEVENTY(DECLARE)
  int length = v10, array[length];
  float half = 0.5;
  char letter = 'x';
#pragma omp parallel firstprivate(half, letter)
  array[ME] = (0 SEVENTY(ADD)) * half * 2 + letter;
  CHECK(array[0] == 3115 + 'x' && array[THREADS - 1] == array[0]);

#pragma omp parallel
  CHECK(team_size() == 1);
  omp_set_max_active_levels(2);
  int pairs = 0;
#pragma omp parallel num_threads(2) reduction(+ : pairs)
  {
    int outer = ME;
    omp_set_num_threads(1 + outer);
#pragma omp parallel reduction(+ : pairs)
    {
      CHECK(omp_get_ancestor_thread_num(1) == outer && omp_get_team_size(1) == 2 && omp_get_team_size(3) == -1);
      CHECK(omp_get_level() == 2 && omp_get_active_level() == 1 + outer);
      pairs++;
    }
    CHECK(ME == outer);
  }
  CHECK(pairs == 3 && omp_get_max_threads() == THREADS);

#pragma omp parallel
  own += ME;
#pragma omp parallel
  CHECK(own == 7 + ME);
  own = 40;
#pragma omp parallel copyin(own)
  CHECK(own == 40);

  for (int round = 0; round < 3; round++) {
    pthread_t thread;
    int size = 0;
    pthread_create(&thread, NULL, lead_a_team, &size);
    pthread_join(thread, NULL);
    CHECK(size == 2);
  }
}

#define PRINT_OWNERS(count, ...)                                                                                       \
  {                                                                                                                    \
    char owners[16] = "";                                                                                              \
    PRAGMA(omp parallel for __VA_ARGS__)                                                                               \
    for (int i = 0; i < count; i++) owners[i] = '0' + ME;                                                              \
    printf("%s ", owners);                                                                                             \
  }

/* Each of `count` iterations runs once, and lastprivate keeps the last. */
#define COVERS(count, type, first, condition, step, ...)                                                               \
  {                                                                                                                    \
    int hits[N] = {0}, last = -1;                                                                                      \
    PRAGMA(omp parallel for lastprivate(last) __VA_ARGS__)                                                             \
    for (type i = first; condition; i += step) __atomic_fetch_add(&hits[last = (long)(i - (first)) / (step)], 1, 0);   \
    CHECK(all_once(hits, count) && (count == 0 || last == count - 1));                                                 \
  }

static int all_once(const int *hits, int count) {
  for (int i = 0; i < N; i++)
    if (hits[i] != (i < count)) return 0;
  return 1;
}

#define COVERS_EACH_TYPE(count, ...)                                                                                   \
  COVERS(count, int, 5, i > 5 - 3 * count, -3, __VA_ARGS__)                                                            \
  COVERS(count, unsigned, UINT_MAX - count, i < UINT_MAX, 1, __VA_ARGS__)                                              \
  COVERS(count, long, 1L << 40, i < (1L << 40) + count * (1L << 33), 1L << 33, __VA_ARGS__)                            \
  COVERS(count, size_t, 1UL << 63, i < (1UL << 63) + 2 * count, 2, __VA_ARGS__)

static void loops(void) {
  PRINT_OWNERS(11)
  PRINT_OWNERS(2, schedule(static))
  PRINT_OWNERS(11, schedule(static, 2))
  PRINT_OWNERS(11, schedule(static, N))
  PRINT_OWNERS(11, schedule(auto))
  omp_set_schedule(omp_sched_static, 3);
  PRINT_OWNERS(11, schedule(runtime))
  omp_set_schedule(omp_sched_static, 0);
  PRINT_OWNERS(11, schedule(runtime))
  puts("");

  const int counts[] = {0, 1, 2, 7, N};
  for (const int *each = counts; each < counts + 5; each++) {
    int count = *each;
    COVERS_EACH_TYPE(count, schedule(static, 4))
    COVERS(count, int, 0, i < count, 1, schedule(dynamic))
    COVERS(count, int, 0, i < count, 1, schedule(guided, 3))
    for (int kind = omp_sched_static; kind <= omp_sched_auto; kind++) {
      for (int chunk = 0; chunk < 10; chunk += 9) {
        omp_set_schedule(kind, chunk);
        COVERS_EACH_TYPE(count, schedule(runtime))
        int next = 0;
#pragma omp parallel for ordered schedule(runtime)
        for (int i = 0; i < count; i++) {
          if (i % 3) continue;
#pragma omp ordered
          CHECK(i == 3 * next++);
        }
        CHECK(next == (count + 2) / 3);
      }
    }
  }

  /* Thread 0 takes every chunk of many loops before the others reach the first. */
  int sum = 0, ahead = 0;
#pragma omp parallel reduction(+ : sum)
  {
    if (ME > 0) await_flag(&ahead);
    for (int round = 0; round < 50; round++) {
#pragma omp for schedule(dynamic) collapse(2) nowait
      for (int i = 0; i < 4; i++)
        for (int j = 0; j < 5; j++) sum += ME ? N : 1;
    }
    raise_flag(&ahead);
  }
  CHECK(sum == 50 * 20);

  /* Pascal's triangle, as a wavefront. */
  static long paths[20][20];
  for (int i = 0; i < 20; i++) paths[i][0] = paths[0][i] = 1;
#pragma omp parallel for ordered(2) schedule(dynamic)
  for (int i = 1; i < 20; i++) {
    for (int j = 1; j < 20; j++) {
#pragma omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1) depend(sink : i - 1, j + 1)
      paths[i][j] = paths[i - 1][j] + paths[i][j - 1];
#pragma omp ordered depend(source)
    }
  }
  CHECK(paths[19][19] == 35345263800);

  int prefix[N], running = 0;
#pragma omp parallel for reduction(inscan, + : running)
  for (int i = 0; i < N; i++) {
    running += i;
#pragma omp scan inclusive(running)
    prefix[i] = running;
  }
  CHECK(prefix[10] == 55 && prefix[N - 1] == N * (N - 1) / 2);
}

struct best {
  int value, index;
};
#pragma omp declare reduction(best : struct best : omp_out = omp_in.value > omp_out.value ? omp_in : omp_out)          \
    initializer(omp_priv = {-1, -1})

static void sharing(void) {
  int histogram[4] = {0}, least = INT_MAX;
  long double wide = 0;
  _Complex double turns = 0;
  struct best best = {-1, -1};
#pragma omp parallel for reduction(+ : histogram[:4], wide, turns) reduction(min : least) reduction(best : best)
  for (int i = 0; i < N; i++) {
    int value = (i * 7 + 3) % N;
    histogram[i % 4]++, wide += 0.5, turns += 1;
    if (value < least) least = value;
    if (value > best.value) best = (struct best){value, i};
  }
  CHECK(histogram[3] == N / 4 && wide == N / 2 && turns == N && least == 0 && best.index == 428);
  float dot = 0;
#pragma omp parallel for simd reduction(+ : dot)
  for (int i = 0; i < N; i++) dot += i;
  CHECK(dot == N * (N - 1) / 2);

  omp_lock_t simple;
  omp_nest_lock_t nested;
  omp_init_lock(&simple);
  omp_init_nest_lock(&nested);
  volatile int critical = 0, named = 0, locked = 0, deep = 0;
  int sections = 0, singles = 0, masters = 0, slots[THREADS];
  double atomic = 0;
#pragma omp parallel
  {
    for (int i = 0; i < N; i++) {
#pragma omp critical
      {
        critical = critical + 1;
#pragma omp critical(inner)
        named = named + 1;
      }
#pragma omp atomic
      atomic += 0.5;
#pragma omp atomic
      wide += 1;
      omp_set_lock(&simple);
      locked = locked + 1;
      omp_unset_lock(&simple);
      omp_set_nest_lock(&nested);
      CHECK(omp_test_nest_lock(&nested) == 2);
      omp_unset_nest_lock(&nested);
      deep = deep + 1;
      omp_unset_nest_lock(&nested);
#pragma omp single nowait
      __atomic_fetch_add(&singles, 1, 0);
    }
    for (int round = 0; round < 100; round++) {
      int copied = -1;
      slots[ME] = round;
#pragma omp barrier
      CHECK(slots[(ME + 1) % THREADS] == round);
#pragma omp single copyprivate(copied)
      copied = round;
      CHECK(copied == round);
    }
#pragma omp master
    {
      masters += 1 + ME;
      omp_set_lock(&simple);
      omp_set_nest_lock(&nested);
    }
#pragma omp flush
#pragma omp barrier
#pragma omp masked filter(2)
    {
      masters += 10 * ME;
      CHECK(!omp_test_lock(&simple) && !omp_test_nest_lock(&nested));
    }
#pragma omp sections reduction(+ : sections)
    {
      sections += 1;
#pragma omp section
      sections += 10;
    }
  }
  CHECK(critical == THREADS * N && named == critical && locked == critical && deep == critical);
  CHECK(atomic == critical / 2 && wide == N / 2 + critical && singles == N && masters == 21 && sections == 11);

  int teams[8] = {0}, total = 0;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(2) reduction(+ : total) map(teams, total)
  for (int i = 0; i < 8; i++) total += teams[i] = 10 * omp_get_team_num() + omp_get_num_threads();
  CHECK(teams[3] == 2 && teams[4] == 12 && total == 56 && omp_get_num_devices() == 0 && omp_get_num_teams() == 1);

  omp_allocator_handle_t pages =
      omp_init_allocator(omp_default_mem_space, 1, (omp_alloctrait_t[]){{omp_atk_alignment, 4096}});
  void *page = omp_alloc(10, pages);
  CHECK(page && (size_t)page % 4096 == 0);
  omp_free(page, pages);
}

static long fibonacci(int n) {
  long a, b;
  if (n < 2) return n;
#pragma omp task shared(a) untied final(n < 5)
  a = fibonacci(n - 1);
#pragma omp task shared(b) if (n % 4)
  b = fibonacci(n - 2);
#pragma omp taskwait
  return a + b;
}

static void chain(int length, int *count) {
  ++*count;
#pragma omp task if (length > 0)
  if (length > 0) chain(length - 1, count);
}

/* Random reads and writes of a few cells must give what they give in order. */
static unsigned mix_cells(int deferred) {
  unsigned cells[24] = {1}, seed = 1, digest = 0;
  for (int step = 0; step < 3000; step++) {
    seed = seed * 1103515245 + 12345;
    unsigned *to = &cells[(seed >> 8) % 24], *from = &cells[(seed >> 16) % 24], *also = &cells[(seed >> 24) % 24];
#pragma omp task depend(inout : *to) depend(in : *from, *also) if (deferred && step % 97)
    *to = *to * 31 + *from * 7 + *also + step;
  }
#pragma omp taskwait
  for (int i = 0; i < 24; i++) digest = digest * 33 + cells[i];
  return digest;
}

static void tasks(void) {
  unsigned in_order = mix_cells(0);
  int finished = 0;
#pragma omp parallel
  {
#pragma omp single
    {
      CHECK(fibonacci(18) == 2584 && mix_cells(1) == in_order);
      int count = 0;
#pragma omp taskgroup
      chain(200, &count);
      CHECK(count == 201);

      /* Readers of one variable run at the same time. */
      int first = 0, second = 0;
#pragma omp task depend(in : count) shared(first, second)
      raise_flag(&first), await_flag(&second);
#pragma omp task depend(in : count) shared(first, second)
      raise_flag(&second), await_flag(&first);
#pragma omp task depend(out : count) shared(count, first, second)
      count = first + second;
#pragma omp taskwait depend(in : count)
      CHECK(count == 2);

      omp_event_handle_t event;
#pragma omp task detach(event) depend(out : count)
      CHECK(!omp_in_final());
#pragma omp task depend(inout : count) shared(count) final(1)
      count *= 10 * omp_in_final();
      usleep(2000);
      count = 3;
      omp_fulfill_event(event);
#pragma omp taskwait
      CHECK(count == 30);

      int hits[N] = {0}, last = -1, starts = 0, fresh = 1;
#pragma omp taskloop grainsize(300) shared(hits) firstprivate(fresh) lastprivate(last) reduction(+ : starts)
      for (int i = N - 1; i >= 0; i--) hits[last = i]++, starts += fresh, fresh = 0;
      CHECK(all_once(hits, N) && last == 0 && starts == 3);
#pragma omp taskloop grainsize(1)
      for (unsigned i = 0; i < (unsigned)last; i++) CHECK(!"an empty loop has an iteration");

      int sums[starts];
      memset(sums, 0, sizeof sums);
#pragma omp taskgroup task_reduction(+ : sums)
      {
        for (int i = 0; i < 30; i++) {
#pragma omp task in_reduction(+ : sums)
          sums[i % 3] += i;
        }
        /* The other threads get to the tasks first. */
        usleep(5000);
      }
      CHECK(sums[0] == 135 && sums[2] == 155);
    }
#pragma omp for reduction(task, + : finished)
    for (int i = 0; i < N; i++) {
      finished++;
#pragma omp task in_reduction(+ : finished)
      finished++;
    }
    for (int i = 0; i < N; i++) {
#pragma omp task
#pragma omp atomic
      finished++;
    }
  }
  CHECK(finished == (2 + THREADS) * N);
}

static void cancellation(void) {
  for (int round = 0; round < 20; round++) {
    int ran = 0, after = 0, past = 0;
#pragma omp parallel
    {
#pragma omp for schedule(dynamic)
      for (int i = 0; i < N; i++) {
        __atomic_fetch_add(&ran, 1, 0);
#pragma omp cancel for
      }
#pragma omp for schedule(dynamic) reduction(+ : after)
      for (int i = 0; i < N; i++) {
#pragma omp cancellation point for
        after++;
#pragma omp cancel for if (i < 0)
      }
      /* One cancels, one waits in a barrier, and in every other round one goes straight to the end. */
#pragma omp cancel parallel if (ME == round % THREADS)
      if (round % 2 || ME != (round + 1) % THREADS) {
#pragma omp barrier
        past = 1;
      }
    }
    CHECK(ran <= THREADS && after == N && !past);
  }
  int ran = 0;
#pragma omp parallel
#pragma omp single
#pragma omp taskgroup
  for (int i = 0; i < 50; i++) {
#pragma omp task depend(inout : ran)
    {
      ran++;
#pragma omp cancel taskgroup if (i == 9)
    }
  }
  CHECK(ran == 10 && team_size() == THREADS);
}

static void settings(void) {
  omp_sched_t kind;
  int chunk, outer = 0, inner = 0;
  omp_get_schedule(&kind, &chunk);
#pragma omp parallel
#pragma omp master
  outer = omp_get_num_threads(), inner = team_size();
  printf("%d x %d, schedule %d,%d\n", outer, inner, kind & ~omp_sched_monotonic, chunk);
}

static void cores(void) { printf("%d of %d\n", team_size(), omp_get_num_procs()); }

static __attribute__((noinline)) void fill_stack(void) {
  volatile char large[12 << 20];
  for (size_t at = 0; at < sizeof large; at += 4096) large[at] = 1;
}

static void stack(void) {
#pragma omp parallel num_threads(2)
  if (ME == 1) fill_stack();
}

/* Each thread exchanges with its like in the other rank. */
static void hybrid(void) {
  int rank, sum = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#pragma omp parallel reduction(+ : sum)
  {
    int sent = 10 * rank + ME;
    MPI_Sendrecv(&sent, 1, MPI_INT, 1 - rank, ME, &sum, 1, MPI_INT, 1 - rank, ME, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  CHECK(sum == 30 * (1 - rank) + 3);
}

static void lost_message(void) {
  int value;
#pragma omp parallel
#pragma omp master
  MPI_Recv(&value, 1, MPI_INT, 0, 5, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void kept_lock(void) {
  omp_lock_t lock;
  omp_init_lock(&lock);
#pragma omp parallel
  omp_set_lock(&lock);
}

static void crash(void) {
#pragma omp parallel
  if (ME == 1) abort(); /* line of crash */
}

#define PART(name) if (!strcmp(argv[1], #name)) name(), puts("end")

int main(int argc, char **argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  PART(regions);
  PART(loops);
  PART(sharing);
  PART(tasks);
  PART(cancellation);
  PART(settings);
  PART(cores);
  PART(stack);
  PART(hybrid);
  PART(lost_message);
  PART(kept_lock);
  PART(crash);
  MPI_Finalize();
}
