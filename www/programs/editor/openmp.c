/* MPI between the ranks, and OpenMP within each. "Input and flags" sets the number of threads. */
#include <mpi.h>
#include <omp.h>
#include <stdio.h>

#define STRIPS 40000000L

int main(int argc, char **argv) {
  int provided, rank, size;
  /* FUNNELED: there are threads, but only this one calls MPI. */
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);

  /* The area under 4 / (1 + x * x) is pi. The ranks share its strips, and threads share each rank's. */
  double area = 0;
#pragma omp parallel reduction(+ : area)
  {
    long strips = 0;
#pragma omp for
    for (long i = rank; i < STRIPS; i += size) {
      double x = (i + 0.5) / STRIPS;
      area += 4 / (1 + x * x) / STRIPS;
      strips++;
    }
    printf("thread %d of %d took %ld strips\n", omp_get_thread_num(), omp_get_num_threads(), strips);
  }

  double pi;
  MPI_Reduce(&area, &pi, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("pi is %.8f\n", pi);
  MPI_Finalize();
  return 0;
}
