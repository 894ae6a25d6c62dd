// mpicc -O2 kmeans.c -lm
// mpiexec -n 2 ./a.out data/students.csv 3
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct point { float x, y; } point;

int main(int argc, char **argv) {
  int rank, size, n = 0, k = atoi(argv[2]);
  point *all = NULL;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (rank == 0) {
    FILE *f = fopen(argv[1], "r");
    char *line = NULL;
    size_t room = 0;
    printf("header of %zd bytes\n", getline(&line, &room, f));
    while (getline(&line, &room, f) != -1) {
      all = realloc(all, (n + 1) * sizeof(point));
      strtok(line, ",");
      all[n].x = atof(strtok(NULL, ","));
      all[n++].y = strtof(strtok(NULL, ","), NULL);
    }
  }
  MPI_Bcast(&n, 1, MPI_INT, 0, MPI_COMM_WORLD);
  point *mine = malloc(n / size * sizeof(point)), centre[k];
  MPI_Scatter(all, 2 * (n / size), MPI_FLOAT, mine, 2 * (n / size), MPI_FLOAT, 0, MPI_COMM_WORLD);
  if (rank == 0) memcpy(centre, all, sizeof centre);
  MPI_Bcast(&centre[0].x, 2 * k, MPI_FLOAT, 0, MPI_COMM_WORLD);
  for (int round = 0; round < 5; round++) {
    float sum[k][3];
    bzero(sum, sizeof sum);
    for (int i = 0; i < n / size; i++) {
      int best = 0;
      float least = INFINITY;
      for (int c = 0; c < k; c++) {
        float d = hypotf(mine[i].x - centre[c].x, mine[i].y - centre[c].y);
        if (d < least) least = d, best = c;
      }
      sum[best][0] += mine[i].x, sum[best][1] += mine[i].y, sum[best][2]++;
    }
    MPI_Allreduce(MPI_IN_PLACE, sum, 3 * k, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
    for (int c = 0; c < k; c++) {
      centre[c] = (point){sum[c][0] / sum[c][2], sum[c][1] / sum[c][2]};
      if (rank == 0) printf("round %d, cluster %d: %g points about (%f, %f)\n", round, c, sum[c][2], centre[c].x, centre[c].y);
    }
  }
  MPI_Finalize();
}
