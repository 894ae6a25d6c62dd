// mpicc -O2 fibonacci_scan.c
// mpiexec -n 3 ./a.out | sort
/* Fibonacci numbers modulo a large prime, by a scan with an operation of our own. */
#include <mpi.h>
#include <stdio.h>

typedef unsigned long u64;
typedef struct { u64 m[2][2]; } Matrix;
const u64 P = (1UL << 61) - 1;

Matrix times(Matrix a, Matrix b) {
  Matrix c = {0};
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 2; j++)
      for (int k = 0; k < 2; k++) c.m[i][j] = (c.m[i][j] + (unsigned __int128)a.m[i][k] * b.m[k][j]) % P;
  return c;
}

void multiply(Matrix *in, Matrix *inout, int *len, MPI_Datatype *type) {
  for (int i = 0; i < *len; i++) inout[i] = times(in[i], inout[i]);
}

int main(int argc, char **argv) {
  int rank;
  MPI_Datatype matrix;
  MPI_Op op;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Type_contiguous(4, MPI_UNSIGNED_LONG, &matrix);
  MPI_Type_commit(&matrix);
  MPI_Op_create((MPI_User_function *)multiply, 0, &op);
  Matrix step = {{{1, 1}, {1, 0}}}, mine = step, prefix;
  for (int i = 1; i < 45; i++) mine = times(mine, step);
  MPI_Scan(&mine, &prefix, 1, matrix, op, MPI_COMM_WORLD);
  printf("F(%3d) mod p = %lu\n", 45 * (rank + 1), prefix.m[0][1]);
  MPI_Op_free(&op);
  MPI_Finalize();
}
