/* Long messages and sums, which go straight between the ranks' memories where the runtime allows that. */
#include <assert.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD

static int rank, size;

/* Around the lengths at which a sum changes its way, and with a remainder after the last vector. */
static const int COUNTS[] = {63, 131, 1027, 8193, 70001};

#define SUMS(name, T, type)                                                                        \
  static void name(int n) {                                                                        \
    T *own = malloc(n * sizeof(T)), *sum = calloc(n + 1, sizeof(T)), all = size * (size - 1) / 2;  \
    for (int i = 0; i < n; i++) own[i] = i % 1000 * rank;                                          \
    MPI_Allreduce(own, sum, n, type, MPI_SUM, WORLD);                                              \
    for (int i = 0; i < n; i++) assert(sum[i] == i % 1000 * all);                                  \
    MPI_Exscan(own, sum, n, type, MPI_SUM, WORLD);                                                 \
    for (int i = 0; rank > 0 && i < n; i++) assert(sum[i] == i % 1000 * (rank * (rank - 1) / 2));  \
    MPI_Reduce_scatter_block(own, sum, n / size, type, MPI_SUM, WORLD);                            \
    for (int i = 0; i < n / size; i++) assert(sum[i] == (n / size * rank + i) % 1000 * all);       \
    MPI_Reduce(own, sum, n, type, MPI_SUM, size - 1, WORLD);                                       \
    for (int i = 0; rank == size - 1 && i < n; i++) assert(sum[i] == i % 1000 * all);              \
    MPI_Reduce(rank ? own : MPI_IN_PLACE, own, n, type, MPI_SUM, 0, WORLD);                        \
    for (int i = 0; i < n; i++) assert(own[i] == i % 1000 * (rank ? rank : all));                  \
    assert(sum[n] == 0);                                                                           \
    free(own), free(sum);                                                                          \
  }
SUMS(sum_ints, int, MPI_INT)
SUMS(sum_longs, long, MPI_LONG)
SUMS(sum_floats, float, MPI_FLOAT)
SUMS(sum_doubles, double, MPI_DOUBLE)

/* A sum is rounded as a loop over the ranks rounds it, also on a rank whose buffers have gaps. */
static void rounding(int n) {
  int step = 1 + rank % 2;
  double *own = calloc(n * step, sizeof *own), *sum = calloc(n * step, sizeof *sum);
  MPI_Datatype spaced;
  MPI_Type_create_resized(MPI_DOUBLE, 0, step * sizeof *own, &spaced), MPI_Type_commit(&spaced);
  for (int i = 0; i < n; i++) own[i * step] = sin(i + 0.1 * rank);
  MPI_Allreduce(own, sum, n, spaced, MPI_SUM, WORLD);
  for (int i = 0; i < n; i++) {
    double expected = 0;
    for (int r = 0; r < size; r++) expected += sin(i + 0.1 * r);
    assert(sum[i * step] == expected);
  }
  MPI_Type_free(&spaced), free(own), free(sum);
}

/* Each buffer lies where its memory has only just grown to, and is overwritten as soon as its call returns. */
static void moves(int n) {
  int *out = malloc((size_t)n * size * sizeof *out + (16 << 20)) + (16 << 20), *in = malloc(n * size * sizeof *in);
  int next = (rank + 1) % size, previous = (rank + size - 1) % size;
  for (int i = 0; i < n * size; i++) out[i] = i * size + rank;
  MPI_Sendrecv(out, n, MPI_INT, next, 0, in, n, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
  for (int i = 0; i < n; i++) assert(in[i] == i * size + previous);
  MPI_Scatter(out, n, MPI_INT, in, n, MPI_INT, 1, WORLD);
  for (int i = 0; i < n; i++) assert(in[i] == (rank * n + i) * size + 1);
  MPI_Alltoall(out, n, MPI_INT, in, n, MPI_INT, WORLD);
  memset(out, 0, n * size * sizeof *out);
  for (int i = 0; i < n * size; i++) assert(in[i] == (rank * n + i % n) * size + i / n);
  free(in);
}

/* The compiler gives these calls copies of their variables. */
static void scalars(void) {
  double sum = 0, total = -1;
  int count = rank + 1, before = 0, *alias = &count;
  for (int i = 0; i < 10; i++) sum += i;
  MPI_Allreduce(&sum, &total, 1, MPI_DOUBLE, MPI_SUM, WORLD);
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, WORLD);
  MPI_Exscan(&count, &before, 1, MPI_INT, MPI_MAX, WORLD);
  assert(total == 45 * size && sum == total && before == rank);
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  assert(MPI_Allreduce(&count, &count, 1, MPI_INT, MPI_SUM, WORLD) != MPI_SUCCESS);
  assert(MPI_Allreduce(&count, alias, 1, MPI_INT, MPI_SUM, WORLD) != MPI_SUCCESS);
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
}

/* Clang calls the parameter's slot `copy.addr`. */
static long greatest(int copy) {
  long addr = copy, result;
  MPI_Allreduce(&addr, &result, 1, MPI_LONG, MPI_MAX, WORLD);
  return result;
}

/* Starts this many sums of so many ints before it waits for any. */
static void many(int calls, int n) {
  int *sums = malloc((size_t)calls * n * sizeof *sums);
  MPI_Request *requests = malloc(calls * sizeof *requests);
  for (int i = 0; i < calls * n; i++) sums[i] = i;
  for (int i = 0; i < calls; i++) MPI_Iallreduce(MPI_IN_PLACE, sums + i * n, n, MPI_INT, MPI_SUM, WORLD, requests + i);
  MPI_Waitall(calls, requests, MPI_STATUSES_IGNORE);
  for (int i = 0; i < calls * n; i++) assert(sums[i] == i * size);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  if (argc > 2) many(atoi(argv[1]), atoi(argv[2]));
  for (size_t k = 0; argc == 1 && k < sizeof COUNTS / sizeof *COUNTS; k++) {
    int n = COUNTS[k];
    sum_ints(n), sum_longs(n), sum_floats(n), sum_doubles(n), rounding(n), moves(n);
  }
  scalars();
  assert(greatest(rank) == size - 1);
  if (rank == 0) puts("right");
  return MPI_Finalize();
}
