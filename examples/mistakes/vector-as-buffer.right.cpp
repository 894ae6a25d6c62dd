// data() gives the address of the elements.
#include <mpi.h>
#include <vector>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);

  std::vector<int> values(3);
  MPI_Bcast(values.data(), values.size(), MPI_INT, 0, MPI_COMM_WORLD);

  MPI_Finalize();
}
