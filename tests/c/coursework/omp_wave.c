// mpicc -O2 -fopenmp omp_wave.c -lm
// OMP_NUM_THREADS=2 mpiexec -n 2 ./a.out
/* One parallel region for the whole run. The master thread exchanges the halo. */
#include <math.h>
#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#define N 50

int main(int argc, char **argv) {
  int provided, rank, size;
  double store[3][N + 2] = {{0}}, *old = store[0], *now = store[1], *next = store[2], energy = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int left = (rank + size - 1) % size, right = (rank + 1) % size;
#pragma omp parallel
  {
#pragma omp for
    for (int i = 1; i <= N; i++) old[i] = now[i] = exp(-pow((rank * N + i - 45) / 4.0, 2));
    for (int t = 1; t <= 12; t++) {
#pragma omp master
      {
        MPI_Sendrecv(now + N, 1, MPI_DOUBLE, right, 0, now, 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Sendrecv(now + 1, 1, MPI_DOUBLE, left, 1, now + N + 1, 1, MPI_DOUBLE, right, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      }
#pragma omp barrier
#pragma omp for reduction(+ : energy)
      for (int i = 1; i <= N; i++) {
        next[i] = 2 * now[i] - old[i] + 0.81 * (now[i - 1] - 2 * now[i] + now[i + 1]);
        energy += next[i] * next[i];
      }
#pragma omp single
      {
        double *spare = old;
        old = now, now = next, next = spare;
        MPI_Allreduce(MPI_IN_PLACE, &energy, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        if (rank == 1) printf("t = %2d  u = %.8f  energy = %.8f\n", t, now[1], energy);
        energy = 0;
      }
    }
  }
  MPI_Finalize();
}
