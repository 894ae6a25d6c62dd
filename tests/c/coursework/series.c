// mpicc -O2 series.c -lm
// mpiexec -n 3 ./a.out 20000
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rank, size, n = atoi(argv[1]);
  long double sums[3] = {0}, total[3];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  for (int k = rank; k < n; k += size) {
    sums[0] += (k % 2 ? -4.0L : 4.0L) / (2 * k + 1);
    sums[1] += 1.0L / (k + 1);
    if (k < 25) sums[2] += powl(0.5L, k) / tgamma(k + 1);
  }
  MPI_Reduce(sums, total, 3, MPI_LONG_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) {
    printf("pi    ~ %.13Lf, off by %Le\n", total[0], fabsl(total[0] - acosl(-1)));
    printf("gamma ~ %.12Lf\n", total[1] - logl(n));
    printf("e     ~ %.14Lg, root %.14Lf, exp %.14Lf\n", total[2] * total[2], sqrtl(total[2] * total[2]), expl(0.5L));
    printf("an empty mean is %f, and log(0) is %f\n", fabs(sums[0] * 0 / (n - n) > 0 ? 0 : NAN), log(n - n));
  }
  MPI_Finalize();
}
