// mpicc -O2 -fopenmp omp_mergesort.c
// OMP_NUM_THREADS=2 mpiexec -n 2 ./a.out 20000
#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void merge(int *a, size_t half, size_t n) {
  int *tmp = malloc(n * sizeof *tmp);
  for (size_t i = 0, j = half, k = 0; k < n; k++) tmp[k] = j == n || (i < half && a[i] <= a[j]) ? a[i++] : a[j++];
  memcpy(a, tmp, n * sizeof *a);
  free(tmp);
}

void sort(int *a, size_t n) {
  if (n < 2) return;
#pragma omp task if (n > 1000)
  sort(a, n / 2);
#pragma omp task final(n <= 1000)
  sort(a + n / 2, n - n / 2);
#pragma omp taskwait
  merge(a, n / 2, n);
}

int main(int argc, char **argv) {
  int rank, size, provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  size_t n = atoi(argv[1]) / size;
  int *a = malloc(n * sizeof *a);
  srand(100 + rank);
  for (size_t i = 0; i < n; i++) a[i] = rand();
#pragma omp parallel
#pragma omp single nowait
  sort(a, n);
  for (int step = 1; step < size; step *= 2, n *= 2) {
    if (rank % (2 * step)) {
      MPI_Send(a, n, MPI_INT, rank - step, 0, MPI_COMM_WORLD);
      break;
    }
    a = realloc(a, 2 * n * sizeof *a);
    MPI_Recv(a + n, n, MPI_INT, rank + step, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    merge(a, n, 2 * n);
  }
  for (size_t i = 0; rank == 0 && i < n; i += n / 8) printf("a[%zu] = %d\n", i, a[i]);
  MPI_Finalize();
}
