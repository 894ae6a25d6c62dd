// mpicc -O2 -Wall -I. statistics.c data/moments.c -lm
// mpiexec -n 2 ./a.out
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include "data/moments.h"

int main(int argc, char **argv) {
  int rank, size, bins[10] = {0}, mine[5], counts[] = {5, 5}, all[10];
  struct moments m = {0};
  MPI_Request request;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  unsigned short state[3] = {rank, 2, 3};
  for (int i = 0; i < 5000; i++) {
    double x = (erand48(state) + erand48(state)) / 2;
    observe(&m, x);
    bins[(int)(x * 10)]++;
  }
  MPI_Reduce_scatter(bins, mine, counts, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Igather(mine, 5, MPI_INT, all, 5, MPI_INT, 0, MPI_COMM_WORLD, &request);
  combine(&m);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (rank == 0) {
    printf("n = %zu, mean = %lf, deviation = %lf, %ld local calls\n", m.n, m.sum / m.n, deviation(&m), calls);
    for (int i = 0; i < 10; i++) printf("%.1f-%.1f %5d %*s\n", i / 10., (i + 1) / 10., all[i], all[i] / 50, "#");
  }
  MPI_Finalize();
}
