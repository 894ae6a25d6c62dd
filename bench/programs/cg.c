/* Conjugate gradients for Poisson's equation, with the matrix in compressed rows. It is split by rows of the grid.
 *
 *   cg [SIDE [SOLVES]]
 *
 * Prints "cg bytes microseconds": the size of a vector, and the time of one solve. The solution is all ones.
 */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static int side, n, above, below, *starts, *columns;
static double *values;

static double dot(const double *a, const double *b) {
  double sum = 0, total;
  for (int i = 0; i < n; i++) sum += a[i] * b[i];
  MPI_Allreduce(&sum, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return total;
}

/* `x` has room for a row of the grid at each end. */
static void multiply(double *x, double *product) {
  MPI_Request requests[4];
  MPI_Irecv(x - side, side, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(x + n, side, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[1]);
  MPI_Isend(x, side, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[2]);
  MPI_Isend(x + n - side, side, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[3]);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
  for (int i = 0; i < n; i++) {
    product[i] = 0;
    for (int k = starts[i]; k < starts[i + 1]; k++) product[i] += values[k] * x[columns[k]];
  }
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  side = argc > 1 ? atoi(argv[1]) : 96, n = side * (side * (rank + 1) / size - side * rank / size);
  above = rank > 0 ? rank - 1 : MPI_PROC_NULL, below = rank < size - 1 ? rank + 1 : MPI_PROC_NULL;
  int solves = argc > 2 ? atoi(argv[2]) : 150, entries = 0;
  starts = malloc((n + 1) * sizeof *starts), columns = malloc(5 * n * sizeof *columns);
  values = malloc(5 * n * sizeof *values);
  for (int i = 0; i < n; i++) {
    starts[i] = entries;
    int neighbours[] = {i - side, i % side ? i - 1 : i, (i + 1) % side ? i + 1 : i, i + side};
    columns[entries] = i, values[entries++] = 4;
    for (int k = 0; k < 4; k++)
      if (neighbours[k] != i) columns[entries] = neighbours[k], values[entries++] = -1;
  }
  starts[n] = entries;
  double *padded = calloc(n + 2 * side, sizeof *padded), *p = padded + side;
  double *x = malloc(n * sizeof *x), *r = malloc(n * sizeof *r), *q = malloc(n * sizeof *q);

  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime();
  for (int solve = 0; solve < solves; solve++) {
    for (int i = 0; i < n; i++) p[i] = 1;
    multiply(p, r);
    for (int i = 0; i < n; i++) x[i] = 0, p[i] = r[i];
    for (double squares = dot(r, r); squares > 1e-18;) {
      multiply(p, q);
      double alpha = squares / dot(p, q), before = squares;
      for (int i = 0; i < n; i++) x[i] += alpha * p[i], r[i] -= alpha * q[i];
      squares = dot(r, r);
      for (int i = 0; i < n; i++) p[i] = r[i] + squares / before * p[i];
    }
  }
  double elapsed = MPI_Wtime() - start;

  for (int i = 0; i < n; i++) {
    if (fabs(x[i] - 1) < 1e-6) continue;
    fprintf(stderr, "cg has a wrong value at %d on rank %d\n", i, rank);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  if (rank == 0) printf("cg %d %.3f\n", side * side * 8, elapsed / solves * 1e6);
  free(starts), free(columns), free(values), free(padded), free(x), free(r), free(q);
  return MPI_Finalize();
}
