// mpicc -O3 matmul_workers.c
// mpiexec -n 3 ./a.out
#include "mpi.h"
#include <stdio.h>
#define MAX 1000 /* the arrays are sized for the largest test */
#define N 13
#define MASTER 0

double a[MAX][MAX], b[MAX][MAX], c[MAX][MAX];

main(int argc, char **argv)
{
  int id, tasks, offset, rows, i, j, k, w;
  MPI_Status status;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &id);
  MPI_Comm_size(MPI_COMM_WORLD, &tasks);
  if (id == MASTER) {
    for (i=0; i<N; i++)
      for (j=0; j<N; j++) { a[i][j] = i + j; b[i][j] = i * j % 7; }
    for (offset=0, w=1; w<tasks; w++, offset += rows) {
      rows = N/(tasks-1) + (w <= N%(tasks-1));
      printf("Sending %d rows to task %d, offset=%d\n", rows, w, offset);
      MPI_Send(&offset, 1, MPI_INT, w, 1, MPI_COMM_WORLD);
      MPI_Send(&rows, 1, MPI_INT, w, 1, MPI_COMM_WORLD);
      MPI_Send(&a[offset][0], rows*MAX, MPI_DOUBLE, w, 1, MPI_COMM_WORLD);
      MPI_Send(&b, N*MAX, MPI_DOUBLE, w, 1, MPI_COMM_WORLD);
    }
    for (w=1; w<tasks; w++) {
      MPI_Recv(&offset, 1, MPI_INT, MPI_ANY_SOURCE, 2, MPI_COMM_WORLD, &status);
      MPI_Recv(c[offset], N*MAX, MPI_DOUBLE, status.MPI_SOURCE, 3, MPI_COMM_WORLD, &status);
    }
    for (i=0; i<N; i++) {
      for (j=0; j<N; j++) printf("%7.1f", c[i][j]);
      printf("\n");
    }
  } else {
    MPI_Recv(&offset, 1, MPI_INT, MASTER, 1, MPI_COMM_WORLD, &status);
    MPI_Recv(&rows, 1, MPI_INT, MASTER, 1, MPI_COMM_WORLD, &status);
    MPI_Recv(&a, rows*MAX, MPI_DOUBLE, MASTER, 1, MPI_COMM_WORLD, &status);
    MPI_Recv(&b, N*MAX, MPI_DOUBLE, MASTER, 1, MPI_COMM_WORLD, &status);
    for (i=0; i<rows; i++)
      for (k=0; k<N; k++)
        for (j=0; j<N; j++) c[i][j] += a[i][k] * b[k][j];
    MPI_Send(&offset, 1, MPI_INT, MASTER, 2, MPI_COMM_WORLD);
    MPI_Send(&c, rows*MAX, MPI_DOUBLE, MASTER, 3, MPI_COMM_WORLD);
  }
  MPI_Finalize();
}
