// mpicc -O2 -Wall -Wextra heat_rod.c -lm
// mpiexec -n 2 ./a.out --points=40 --steps 30 -o rod.csv
#include <getopt.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(int argc, char **argv) {
  static struct option options[] = {{"points", required_argument, 0, 'p'}, {"steps", required_argument, 0, 's'},
                                    {"output", required_argument, 0, 'o'}, {0, 0, 0, 0}};
  int points = 100, steps = 10, rank, size, c;
  const char *output = "out.csv";
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  while ((c = getopt_long(argc, argv, "p:s:o:", options, NULL)) != -1) {
    if (c == 'p') points = atoi(optarg);
    if (c == 's') steps = atoi(optarg);
    if (c == 'o') output = optarg;
  }
  int n = points / size, left = rank ? rank - 1 : MPI_PROC_NULL, right = rank < size - 1 ? rank + 1 : MPI_PROC_NULL;
  float *u = calloc(n + 2, sizeof *u), *v = calloc(n + 2, sizeof *v);
  for (int i = 1; i <= n; i++) u[i] = 100 * sinf(M_PI * (rank * n + i) / (points + 1));
  struct timespec t0, t1;
  clock_gettime(CLOCK_MONOTONIC, &t0);
  for (int t = 0; t < steps; t++) {
    MPI_Request r[4];
    MPI_Irecv(&u[0], 1, MPI_FLOAT, left, 0, MPI_COMM_WORLD, &r[0]);
    MPI_Irecv(&u[n + 1], 1, MPI_FLOAT, right, 0, MPI_COMM_WORLD, &r[1]);
    MPI_Isend(&u[1], 1, MPI_FLOAT, left, 0, MPI_COMM_WORLD, &r[2]);
    MPI_Isend(&u[n], 1, MPI_FLOAT, right, 0, MPI_COMM_WORLD, &r[3]);
    MPI_Waitall(4, r, MPI_STATUSES_IGNORE);
    for (int i = 1; i <= n; i++) v[i] = u[i] + 0.25f * (u[i - 1] - 2 * u[i] + u[i + 1]);
    float *swap = u; u = v; v = swap;
  }
  clock_gettime(CLOCK_MONOTONIC, &t1);
  for (int turn = 0; turn < size; turn++) {
    if (turn == rank) {
      FILE *f = fopen(output, rank ? "a" : "w");
      for (int i = 1; i <= n; i++) fprintf(f, "%d,%.3f\n", rank * n + i, u[i]);
      fclose(f);
    }
    MPI_Barrier(MPI_COMM_WORLD);
  }
  if (!rank) printf("%d steps, u[middle] = %f, see %s\n", steps, u[n], output);
  fprintf(stderr, "%ld s %ld ns\n", t1.tv_sec - t0.tv_sec, t1.tv_nsec - t0.tv_nsec);
  return MPI_Finalize();
}
