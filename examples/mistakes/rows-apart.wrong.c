// Each row is an allocation of its own, but the matrix is sent as if it were one block.
// error[invalid-argument] on 2 ranks, under check
#include <mpi.h>
#include <stdlib.h>

double **matrix(int n) {
  double **rows = malloc(n * sizeof *rows);
  for (int i = 0; i < n; i++) rows[i] = calloc(n, sizeof(double));
  return rows;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);

  int n = 6;
  double **a = matrix(n);
  MPI_Bcast(&a[0][0], n * n, MPI_DOUBLE, 0, MPI_COMM_WORLD); // <- any rank

  MPI_Finalize();
}
