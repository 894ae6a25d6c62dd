// mpicc -O2 -fopenmp omp_pi.c
// OMP_NUM_THREADS=3 mpiexec -n 2 ./a.out | sort
#include <mpi.h>
#include <omp.h>
#include <stdio.h>

static long num_steps = 200000;

int main(int argc, char *argv[]) {
  int provided, rank, size;
  double sum = 0.0, pi, step = 1.0 / num_steps, x;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  double start = omp_get_wtime();
#pragma omp parallel private(x)
  {
    long first = -1;
#pragma omp for reduction(+:sum)
    for (long i = rank; i < num_steps; i += size) {
      if (first < 0) first = i;
      x = (i + 0.5) * step;
      sum += 4.0 / (1.0 + x * x);
    }
    printf("thread %d of %d on rank %d of %d began at %ld\n", omp_get_thread_num(), omp_get_num_threads(), rank, size, first);
  }
  MPI_Reduce(&sum, &pi, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("pi = %.10f with at most %d threads, support %d\n", pi * step, omp_get_max_threads(), provided >= MPI_THREAD_FUNNELED);
  fprintf(stderr, "%f seconds on %d processors\n", omp_get_wtime() - start, omp_get_num_procs());
  MPI_Finalize();
}
