// mpicc -O2 gauss.c -lm
// mpiexec -n 2 ./a.out < data/matrix.txt
/* Gauss-Jordan elimination with partial pivoting. Rows are dealt out cyclically. */
#include <float.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rank, p, n;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &p);
  if (rank == 0) scanf("%d", &n);
  MPI_Bcast(&n, 1, MPI_INT, 0, MPI_COMM_WORLD);
  double a[n][n + 1];
  int pivot_of[n], used[n];
  if (rank == 0) {
    for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) scanf("%lf", &a[i][j]);
    for (int i = 0; i < n; i++) scanf("%lg", &a[i][n]);
  }
  MPI_Bcast(a, n * (n + 1), MPI_DOUBLE, 0, MPI_COMM_WORLD);
  for (int i = 0; i < n; i++) used[i] = 0;
  for (int k = 0; k < n; k++) {
    struct { double size; int row; } local = {-DBL_MAX, -1}, best;
    for (int i = rank; i < n; i += p)
      if (!used[i] && fabs(a[i][k]) > local.size) local.size = fabs(a[i][k]), local.row = i;
    MPI_Allreduce(&local.size, &best.size, 1, MPI_DOUBLE_INT, MPI_MAXLOC, MPI_COMM_WORLD);
    used[pivot_of[k] = best.row] = 1;
    MPI_Bcast(&a[best.row][k], n + 1 - k, MPI_DOUBLE, best.row % p, MPI_COMM_WORLD);
    for (int i = rank; i < n; i += p)
      for (int j = n; i != best.row && j >= k; j--) a[i][j] -= a[i][k] / a[best.row][k] * a[best.row][j];
  }
  for (int k = 0; k < n; k++) {
    double x = a[pivot_of[k]][n] / a[pivot_of[k]][k];
    MPI_Bcast(&x, 1, MPI_DOUBLE, pivot_of[k] % p, MPI_COMM_WORLD);
    if (rank == 0) printf("x[%d] = %.17g (pivot row %d)\n", k, x, pivot_of[k]);
  }
  MPI_Finalize();
}
