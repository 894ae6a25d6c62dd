// mpicc -O2 -fopenmp omp_exchange.c
// mpiexec -n 2 ./a.out | sort
/* Each thread talks to the thread of the same number on the other rank. */
#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int provided, rank;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  if (provided < MPI_THREAD_MULTIPLE) {
    printf("The threading support level is too low.\n");
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  }
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#pragma omp parallel num_threads(3)
  {
    int tid = omp_get_thread_num(), n = 1000 * (tid + 1), is_main;
    long *out = malloc(n * sizeof(long)), *in = malloc(n * sizeof(long)), sum = 0;
    for (int i = 0; i < n; i++) out[i] = (long)i * i * (rank + 1);
    MPI_Sendrecv(out, n, MPI_LONG, 1 - rank, tid, in, n, MPI_LONG, 1 - rank, tid, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int i = 0; i < n; i++) sum += in[i];
    MPI_Is_thread_main(&is_main);
    printf("rank %d thread %d (main: %d) received a sum of %ld\n", rank, tid, is_main, sum);
    free(in), free(out);
  }
  MPI_Finalize();
}
