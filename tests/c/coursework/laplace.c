// mpicc -O2 -DN=12 laplace.c -lm
// mpiexec -n 2 ./a.out
/* Jacobi iteration on a plate that is split by columns. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

static double sweep(int w, double u[N + 2][w + 2]) {
  double next[N + 2][w + 2], change = 0;
  memcpy(next, u, sizeof next);
  for (int i = 1; i <= N; i++)
    for (int j = 1; j <= w; j++) {
      next[i][j] = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
      change = fmax(change, fabs(next[i][j] - u[i][j]));
    }
  memcpy(u, next, sizeof next);
  return change;
}

int main(int argc, char **argv) {
  int rank, size, west, east, periodic = 0, iteration = 0;
  MPI_Comm line;
  MPI_Init(&argc, &argv);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Cart_create(MPI_COMM_WORLD, 1, &size, &periodic, 1, &line);
  MPI_Comm_rank(line, &rank);
  MPI_Cart_shift(line, 0, 1, &west, &east);
  int w = N / size;
  double u[N + 2][w + 2], change;
  memset(u, 0, sizeof u);
  for (int j = 0; j < w + 2; j++) u[0][j] = 100;
  MPI_Datatype column;
  MPI_Type_vector(N, 1, w + 2, MPI_DOUBLE, &column);
  MPI_Type_commit(&column);
  do {
    MPI_Sendrecv(&u[1][w], 1, column, east, 0, &u[1][0], 1, column, west, 0, line, MPI_STATUS_IGNORE);
    MPI_Sendrecv(&u[1][1], 1, column, west, 1, &u[1][w + 1], 1, column, east, 1, line, MPI_STATUS_IGNORE);
    change = sweep(w, u);
    MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_MAX, line);
    if (++iteration % 10 == 0 && rank == 0) printf("iteration %3d: change %e\n", iteration, change);
  } while (change > 0.5);
  if (rank == 0) printf("Converged after %d iterations; centre %.15g\n", iteration, u[N / 2][w]);
  MPI_Type_free(&column);
  MPI_Finalize();
}
