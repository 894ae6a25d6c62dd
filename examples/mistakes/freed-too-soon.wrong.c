// The buffer is freed before it is sent.
// error[invalid-argument] on 2 ranks, under check
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);

  int *counts = calloc(10, sizeof *counts), totals[10];
  free(counts);
  MPI_Reduce(counts, totals, 10, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD); // <- any rank

  MPI_Finalize();
}
