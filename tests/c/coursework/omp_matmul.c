// mpicc -O3 -fopenmp omp_matmul.c
// mpiexec -n 2 ./a.out 32 2
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef _OPENMP
#include <omp.h>
#endif

int main(int argc, char **argv) {
  int rank, size, n = atoi(argv[1]), i, j, k;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  omp_set_num_threads(atoi(argv[2]));
  int rows = n / size;
  long *A, *C, *B = malloc(sizeof(long) * n * n), *a = malloc(sizeof(long) * rows * n), *c = malloc(sizeof(long) * rows * n);
  if (rank == 0) {
    A = malloc(sizeof(long) * n * n), C = malloc(sizeof(long) * n * n);
    for (i = 0; i < n * n; i++) A[i] = rand() % 100000, B[i] = rand() % 100000;
  }
  MPI_Scatter(A, rows * n, MPI_LONG, a, rows * n, MPI_LONG, 0, MPI_COMM_WORLD);
  MPI_Bcast(B, n * n, MPI_LONG, 0, MPI_COMM_WORLD);
  #pragma omp parallel for collapse(2) default(none) shared(a, B, c, n, rows) private(k) schedule(static, 8)
  for (i = 0; i < rows; i++)
    for (j = 0; j < n; j++) {
      long sum = 0;
      #pragma omp simd reduction(+:sum)
      for (k = 0; k < n; k++) sum += a[i * n + k] * B[k * n + j];
      c[i * n + j] = sum;
    }
  MPI_Gather(c, rows * n, MPI_LONG, C, rows * n, MPI_LONG, 0, MPI_COMM_WORLD);
  if (rank == 0) {
    long least = C[0], most = C[0], trace = 0;
    #pragma omp parallel for reduction(min:least) reduction(max:most) reduction(+:trace) lastprivate(i) if(n > 10)
    for (i = 0; i < n * n; i++) {
      if (C[i] < least) least = C[i];
      if (C[i] > most) most = C[i];
      if (i / n == i % n) trace += C[i];
    }
    printf("%d entries from %ld to %ld, trace %ld\n", i, least, most, trace);
  }
  MPI_Finalize();
}
