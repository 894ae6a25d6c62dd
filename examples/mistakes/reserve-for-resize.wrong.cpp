// reserve sets memory aside, but the vector stays empty, whatever is received there.
// error[invalid-argument] on 2 ranks, under check
#include <mpi.h>
#include <vector>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  std::vector<int> values;
  if (rank == 0) values = {1, 2, 3};
  else values.reserve(3);
  MPI_Bcast(values.data(), 3, MPI_INT, 0, MPI_COMM_WORLD); // <- rank 1

  MPI_Finalize();
}
