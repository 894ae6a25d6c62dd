// A `long int` is an MPI_LONG.
#include <mpi.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);

  long int tosses = 1000000;
  MPI_Bcast(&tosses, 1, MPI_LONG, 0, MPI_COMM_WORLD);

  MPI_Finalize();
}
