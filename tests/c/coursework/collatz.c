// mpicc -O2 collatz.c
// mpiexec -n 3 ./a.out 113000 114000
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rank, size;
  struct { long value; int start; } mine[2] = {{0, 0}, {0, 0}}, best[2];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  for (int start = atoi(argv[1]) + rank; start < atoi(argv[2]); start += size) {
    long steps = 0;
    for (long x = start; x != 1; steps++) {
      x = x % 2 ? 3 * x + 1 : x / 2;
      if (x > mine[1].value) mine[1].value = x, mine[1].start = start;
    }
    if (steps > mine[0].value) mine[0].value = steps, mine[0].start = start;
  }
  MPI_Reduce(mine, best, 2, MPI_LONG_INT, MPI_MAXLOC, 0, MPI_COMM_WORLD);
  if (rank == 0)
    printf("longest: %li steps from %i\nhighest: %li from %i\n", best[0].value, best[0].start, best[1].value, best[1].start);
  MPI_Finalize();
  return 0;
}
