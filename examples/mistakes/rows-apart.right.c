// The rows point into one block.
#include <mpi.h>
#include <stdlib.h>

double **matrix(int n) {
  double **rows = malloc(n * sizeof *rows), *block = calloc(n * n, sizeof(double));
  for (int i = 0; i < n; i++) rows[i] = block + i * n;
  return rows;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);

  int n = 6;
  double **a = matrix(n);
  MPI_Bcast(&a[0][0], n * n, MPI_DOUBLE, 0, MPI_COMM_WORLD);

  MPI_Finalize();
}
