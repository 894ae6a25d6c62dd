// mpicc -O2 -fopenmp omp_alignment.c
// OMP_NUM_THREADS=2 mpiexec -n 2 ./a.out | sort
/* The longest common subsequence of two strands, in tiles that are tasks with dependences. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#define TILE 16
#define TILES 6
#define N (TILE * TILES)
#define max(a, b) ((a) > (b) ? (a) : (b))

short table[N + 1][N + 1];

int main(int argc, char **argv) {
  int rank, provided, matches = 0;
  char x[N], y[N], done[TILES + 1][TILES + 1];
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  srand(rank + 1);
  for (int i = 0; i < N; i++) x[i] = "ACGT"[rand() % 4], y[i] = "ACGT"[rand() % 4];
  MPI_Bcast(x, N, MPI_CHAR, 0, MPI_COMM_WORLD);
#pragma omp parallel
#pragma omp single
  {
    for (int I = 1; I <= TILES; I++)
      for (int J = 1; J <= TILES; J++) {
#pragma omp task depend(in : done[I - 1][J], done[I][J - 1]) depend(out : done[I][J])
        for (int i = (I - 1) * TILE + 1; i <= I * TILE; i++)
          for (int j = (J - 1) * TILE + 1; j <= J * TILE; j++)
            table[i][j] = x[i - 1] == y[j - 1] ? table[i - 1][j - 1] + 1 : max(table[i - 1][j], table[i][j - 1]);
      }
#pragma omp taskloop grainsize(10) reduction(+ : matches)
    for (int i = 0; i < N; i++) matches += x[i] == y[i];
  }
  printf("rank %d: %.12s... shares %hd letters, %d in place\n", rank, y, table[N][N], matches);
  MPI_Finalize();
}
