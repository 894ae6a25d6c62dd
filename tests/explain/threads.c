/* For traces of threads, on 2 ranks. Thread 1 of rank 0 waits in a receive while the main thread makes other calls.
 * With an argument nobody answers it, and thread 1 of rank 1 never ends. */
#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
  int provided, rank;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#pragma omp parallel num_threads(2)
  {
    int thread = omp_get_thread_num(), value = 0;
#pragma omp barrier
    if (rank == 0 && thread == 1) {
      MPI_Request request;
      MPI_Isend(&rank, 1, MPI_INT, 1, 1, MPI_COMM_WORLD, &request);
      MPI_Request_free(&request);
      MPI_Recv(&value, 1, MPI_INT, 1, 4, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    if (rank == 0 && thread == 0) {
      MPI_Recv(&value, 1, MPI_INT, 1, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      MPI_Send(&value, 1, MPI_INT, 1, 3, MPI_COMM_WORLD);
    }
    if (rank == 1 && thread == 1) {
      MPI_Recv(&value, 1, MPI_INT, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      usleep(100000);
      MPI_Send(&value, 1, MPI_INT, 0, 2, MPI_COMM_WORLD);
      MPI_Recv(&value, 1, MPI_INT, 0, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      usleep(100000);
      if (argc > 1) puts("looping");
      for (volatile int endless = argc > 1; endless;) {}
      MPI_Send(&value, 1, MPI_INT, 0, 4, MPI_COMM_WORLD);
    }
  }
  MPI_Finalize();
}
