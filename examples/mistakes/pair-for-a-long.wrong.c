// MPI_LONG_INT is not the datatype of a `long int`, but of a struct of a long and an int.
// error[type-mismatch] on 2 ranks, under check
#include <mpi.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);

  long int tosses = 1000000;
  MPI_Bcast(&tosses, 1, MPI_LONG_INT, 0, MPI_COMM_WORLD); // <- any rank

  MPI_Finalize();
}
