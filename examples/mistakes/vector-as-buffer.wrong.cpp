// The address of a vector is not that of its elements.
// error[type-mismatch] on 2 ranks, under check
#include <mpi.h>
#include <vector>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);

  std::vector<int> values(3);
  MPI_Bcast(&values, values.size(), MPI_INT, 0, MPI_COMM_WORLD); // <- any rank

  MPI_Finalize();
}
