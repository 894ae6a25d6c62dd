// It is freed after its last use.
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);

  int *counts = calloc(10, sizeof *counts), totals[10];
  MPI_Reduce(counts, totals, 10, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
  free(counts);

  MPI_Finalize();
}
