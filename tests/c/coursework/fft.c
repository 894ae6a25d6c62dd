// mpicc -O2 fft.c -lm
// mpiexec -n 2 ./a.out
#include <complex.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#define N 32

void fft(double complex *x, int n) {
  if (n == 1) return;
  double complex even[n / 2], odd[n / 2];
  for (int i = 0; i < n / 2; i++) even[i] = x[2 * i], odd[i] = x[2 * i + 1];
  fft(even, n / 2);
  fft(odd, n / 2);
  for (int k = 0; k < n / 2; k++) {
    double complex t = cexp(-2 * I * M_PI * k / n) * odd[k];
    x[k] = even[k] + t;
    x[k + n / 2] = even[k] - t;
  }
}

int main(int argc, char **argv) {
  int rank, p;
  double complex mine[N], terms[N], spectrum[N];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &p);
  for (int i = 0; i < N / p; i++) mine[i] = sin(0.7 * (i * p + rank)) + 0.1 * (i * p + rank) * I;
  fft(mine, N / p);
  for (int k = 0; k < N; k++) terms[k] = mine[k % (N / p)] * cpow(cexp(-2 * I * M_PI / N), k * rank);
  MPI_Reduce(terms, spectrum, N, MPI_C_DOUBLE_COMPLEX, MPI_SUM, 0, MPI_COMM_WORLD);
  for (int k = 0; rank == 0 && k < N; k++)
    printf("%2d: %10.6f %+10.6fi  phase %7.4f\n", k, creal(spectrum[k]), cimag(spectrum[k]), carg(spectrum[k]));
  MPI_Finalize();
}
