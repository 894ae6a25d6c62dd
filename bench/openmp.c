/* What OpenMP's constructs cost. Prints "case count microseconds" per line: the median of five batches.
 *   openmp THREADS SECONDS_PER_CASE */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCHES = 5, STRIPS = 4000000, CHUNKS = 1000, FIBONACCI = 20 };

static void expect(int right, const char *name) {
  if (right) return;
  fprintf(stderr, "%s gave a wrong result\n", name);
  exit(1);
}

static void loop(void) {
  double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < STRIPS; i++) {
    double x = (i + 0.5) / STRIPS;
    sum += 4 / (1 + x * x);
  }
  expect(sum / STRIPS > 3.141592 && sum / STRIPS < 3.141593, "loop");
}

/* Compilers remove a region with nothing at all in it. */
static void region(void) {
#pragma omp parallel
  {
    volatile int kept = 0;
    (void)kept;
  }
}

static void barriers(void) {
#pragma omp parallel
  for (int i = 0; i < CHUNKS; i++) {
#pragma omp barrier
  }
}

static void dynamic(void) {
  int sum = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : sum)
  for (int i = 0; i < CHUNKS; i++) sum += i;
  expect(sum == CHUNKS * (CHUNKS - 1) / 2, "dynamic");
}

static int fibonacci(int n) {
  int a, b;
  if (n < 2) return n;
#pragma omp task shared(a)
  a = fibonacci(n - 1);
#pragma omp task shared(b)
  b = fibonacci(n - 2);
#pragma omp taskwait
  return a + b;
}

static void tasks(void) {
#pragma omp parallel
#pragma omp single
  expect(fibonacci(FIBONACCI) == 6765, "tasks");
}

static double batch(void (*step)(void), long steps) {
  double start = omp_get_wtime();
  while (steps--) step();
  return omp_get_wtime() - start;
}

static int ascending(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

static void measure(const char *name, int count, void (*step)(void), double seconds) {
  long steps = 1;
  /* Two long batches in a row end the calibration, so that one cold batch cannot. */
  for (int slow = 0; slow < 2;) {
    slow = batch(step, steps) >= seconds / BATCHES / 2 ? slow + 1 : 0;
    if (slow == 0) steps *= 2;
  }
  double times[BATCHES];
  for (int i = 0; i < BATCHES; i++) times[i] = batch(step, steps);
  qsort(times, BATCHES, sizeof *times, ascending);
  printf("%s %d %.3f\n", name, count, times[BATCHES / 2] / steps * 1e6);
}

int main(int argc, char **argv) {
  if (argc != 3) return fputs("usage: openmp THREADS SECONDS_PER_CASE\n", stderr), 1;
  int threads = atoi(argv[1]);
  double seconds = atof(argv[2]);
  omp_set_num_threads(threads);
#pragma omp parallel
  expect(omp_get_num_threads() == threads, "omp_get_num_threads");
  measure("loop", STRIPS, loop, seconds);
  if (threads == 1) return 0;
  measure("region", 1, region, seconds);
  measure("barriers", CHUNKS, barriers, seconds);
  measure("dynamic", CHUNKS, dynamic, seconds);
  measure("fibonacci", FIBONACCI, tasks, seconds);
}
