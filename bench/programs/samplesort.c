/* Sample sort of random integers, written as a course would write it, with the C library's qsort.
 *
 *   samplesort [KEYS]
 *
 * Prints "samplesort bytes microseconds": the size of all keys, and the time of one sort, from a cold start.
 * Afterwards it checks that the keys are in order across the ranks, and that their sum is unchanged.
 */
#include <limits.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD

static int rank, size;

static int ascending(const void *a, const void *b) {
  return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

/* Gives this rank's share of the sorted keys, and stores its length in *count. */
static int *sample_sort(int *keys, int *count) {
  int own[size], samples[size * size], sent[size], sent_at[size], received[size], received_at[size];
  qsort(keys, *count, sizeof *keys, ascending);
  for (int i = 0; i < size; i++) own[i] = keys[(long long)*count * i / size];
  MPI_Allgather(own, size, MPI_INT, samples, size, MPI_INT, WORLD);
  qsort(samples, size * size, sizeof *samples, ascending);

  for (int to = 0, at = 0; to < size; to++) {
    sent_at[to] = at;
    while (at < *count && (to == size - 1 || keys[at] < samples[(to + 1) * size])) at++;
    sent[to] = at - sent_at[to];
  }
  MPI_Alltoall(sent, 1, MPI_INT, received, 1, MPI_INT, WORLD);
  *count = 0;
  for (int from = 0; from < size; from++) received_at[from] = *count, *count += received[from];
  int *share = malloc((*count + 1) * sizeof *share);
  MPI_Alltoallv(keys, sent, sent_at, MPI_INT, share, received, received_at, MPI_INT, WORLD);
  qsort(share, *count, sizeof *share, ascending);
  return share;
}

static long long total(const int *keys, int count) {
  long long sum = 0;
  for (int i = 0; i < count; i++) sum += keys[i];
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_LONG_LONG, MPI_SUM, WORLD);
  return sum;
}

static int in_order(const int *keys, int count) {
  int last = count > 0 ? keys[count - 1] : INT_MIN, previous, ordered = 1;
  MPI_Exscan(&last, &previous, 1, MPI_INT, MPI_MAX, WORLD);
  if (rank == 0) previous = INT_MIN;
  for (int i = 0; i < count; previous = keys[i++]) ordered &= previous <= keys[i];
  return ordered;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  int each = (argc > 1 ? atoi(argv[1]) : 1 << 22) / size, count = each;
  if (each < 1) MPI_Abort(WORLD, 2);
  int *keys = malloc(count * sizeof *keys);
  srand(rank + 1);
  for (int i = 0; i < count; i++) keys[i] = rand();
  long long before = total(keys, count);

  double start = MPI_Wtime();
  int *share = sample_sort(keys, &count);
  MPI_Barrier(WORLD);
  double elapsed = MPI_Wtime() - start;

  if (!in_order(share, count) || total(share, count) != before) {
    fprintf(stderr, "samplesort left wrong keys on rank %d\n", rank);
    MPI_Abort(WORLD, 1);
  }
  if (rank == 0) printf("samplesort %lld %.3f\n", 4LL * each * size, elapsed * 1e6);
  free(keys);
  free(share);
  return MPI_Finalize();
}
