/* Bodies under gravity. Each rank moves its own, and all positions are gathered after each step.
 *
 *   nbody [BODIES [STEPS]]
 *
 * Prints "nbody bytes microseconds": the size of all positions, and the time of one step. Momentum must stay at zero.
 */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { double x, y, z; } Vector;

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int own = (argc > 1 ? atoi(argv[1]) : 600) / size, bodies = own * size, steps = argc > 2 ? atoi(argv[2]) : 1500;
  const double dt = 1e-4, softening = 1e-3;
  Vector *at = malloc(bodies * sizeof *at), *mine = malloc(own * sizeof *mine), *speed = calloc(own, sizeof *speed);
  for (int i = 0; i < bodies; i++) at[i] = (Vector){sin(i), cos(1.7 * i), sin(0.3 * i)};
  for (int i = 0; i < own; i++) mine[i] = at[rank * own + i];

  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime();
  for (int step = 0; step < steps; step++) {
    for (int i = 0; i < own; i++) {
      Vector force = {0, 0, 0};
      for (int j = 0; j < bodies; j++) {
        double dx = at[j].x - mine[i].x, dy = at[j].y - mine[i].y, dz = at[j].z - mine[i].z;
        double squared = dx * dx + dy * dy + dz * dz + softening, scale = 1 / (squared * sqrt(squared));
        force.x += dx * scale, force.y += dy * scale, force.z += dz * scale;
      }
      speed[i].x += dt * force.x, speed[i].y += dt * force.y, speed[i].z += dt * force.z;
      mine[i].x += dt * speed[i].x, mine[i].y += dt * speed[i].y, mine[i].z += dt * speed[i].z;
    }
    MPI_Allgather(mine, 3 * own, MPI_DOUBLE, at, 3 * own, MPI_DOUBLE, MPI_COMM_WORLD);
  }
  double elapsed = MPI_Wtime() - start, momentum = 0;

  for (int i = 0; i < own; i++) momentum += speed[i].x + speed[i].y + speed[i].z;
  MPI_Allreduce(MPI_IN_PLACE, &momentum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  if (!(fabs(momentum) < 1e-6)) {
    fprintf(stderr, "nbody ends with a momentum of %g\n", momentum);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  if (rank == 0) printf("nbody %zu %.3f\n", bodies * sizeof *at, elapsed / steps * 1e6);
  free(at), free(mine), free(speed);
  return MPI_Finalize();
}
