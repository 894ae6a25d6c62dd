/* Jacobi iteration for Laplace's equation on a square grid, split by rows, written as a course would write it.
 *
 *   jacobi [SIDE [SWEEPS]]
 *
 * Prints "jacobi bytes microseconds": the size of the grid, and the time of one sweep with its halo exchange
 * and its residual. Every sweep is timed, the first too, so a runtime that warms up pays for it.
 * The grid starts as an eigenvector of the sweep, which makes the right answer known.
 */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD

static double mode(int row, int column, int side) {
  return sin(M_PI * row / (side + 1)) * sin(M_PI * column / (side + 1));
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  int side = argc > 1 ? atoi(argv[1]) : 512, sweeps = argc > 2 ? atoi(argv[2]) : 3000;
  if (side < size || sweeps < 1) MPI_Abort(WORLD, 2);

  int first = side * rank / size, rows = side * (rank + 1) / size - first, width = side + 2;
  int above = rank > 0 ? rank - 1 : MPI_PROC_NULL, below = rank < size - 1 ? rank + 1 : MPI_PROC_NULL;
  double *grid = calloc((rows + 2) * width, sizeof *grid), *next = calloc((rows + 2) * width, sizeof *next);
  for (int i = 1; i <= rows; i++)
    for (int j = 1; j <= side; j++) grid[i * width + j] = mode(first + i, j, side);

  MPI_Barrier(WORLD);
  double start = MPI_Wtime(), residual = 0;
  for (int sweep = 0; sweep < sweeps; sweep++) {
    MPI_Sendrecv(grid + width, width, MPI_DOUBLE, above, 0, grid + (rows + 1) * width, width, MPI_DOUBLE, below, 0,
                 WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(grid + rows * width, width, MPI_DOUBLE, below, 1, grid, width, MPI_DOUBLE, above, 1, WORLD,
                 MPI_STATUS_IGNORE);
    double squares = 0;
    for (int i = 1; i <= rows; i++) {
      for (int j = 1; j <= side; j++) {
        int at = i * width + j;
        next[at] = 0.25 * (grid[at - width] + grid[at + width] + grid[at - 1] + grid[at + 1]);
        squares += (next[at] - grid[at]) * (next[at] - grid[at]);
      }
    }
    MPI_Allreduce(&squares, &residual, 1, MPI_DOUBLE, MPI_SUM, WORLD);
    double *old = grid;
    grid = next, next = old;
  }
  double elapsed = MPI_Wtime() - start;

  double decay = pow(cos(M_PI / (side + 1)), sweeps);
  for (int i = 1; i <= rows; i++) {
    for (int j = 1; j <= side; j++) {
      if (fabs(grid[i * width + j] - decay * mode(first + i, j, side)) < 1e-9 && residual >= 0) continue;
      fprintf(stderr, "jacobi has a wrong value in row %d, column %d\n", first + i, j);
      MPI_Abort(WORLD, 1);
    }
  }
  if (rank == 0) printf("jacobi %d %.3f\n", side * side * 8, elapsed / sweeps * 1e6);
  free(grid);
  free(next);
  return MPI_Finalize();
}
