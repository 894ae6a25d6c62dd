/* A product of square matrices: the rows of one are scattered, the other is broadcast, and the result is gathered.
 *
 *   matmul [SIDE [PRODUCTS]]
 *
 * Prints "matmul bytes microseconds": the size of a matrix, and the time of one product. Each element is known.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int rows = (argc > 1 ? atoi(argv[1]) : 400) / size, n = rows * size, products = argc > 2 ? atoi(argv[2]) : 40;
  double *a = malloc(n * n * sizeof *a), *b = malloc(n * n * sizeof *b), *c = malloc(n * n * sizeof *c);
  double *my_a = malloc(rows * n * sizeof *my_a), *my_c = malloc(rows * n * sizeof *my_c);
  for (int i = 0; rank == 0 && i < n * n; i++) a[i] = i / n + 1, b[i] = i % n + i / n;

  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime();
  for (int product = 0; product < products; product++) {
    MPI_Scatter(a, rows * n, MPI_DOUBLE, my_a, rows * n, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    MPI_Bcast(b, n * n, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    for (int i = 0; i < rows; i++) {
      for (int j = 0; j < n; j++) {
        my_c[i * n + j] = 0;
        for (int k = 0; k < n; k++) my_c[i * n + j] += my_a[i * n + k] * b[k * n + j];
      }
    }
    MPI_Gather(my_c, rows * n, MPI_DOUBLE, c, rows * n, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  }
  double elapsed = MPI_Wtime() - start;

  for (int i = 0; rank == 0 && i < n * n; i++) {
    if (c[i] == (i / n + 1.0) * n * (i % n + (n - 1) / 2.0)) continue;
    fprintf(stderr, "matmul has a wrong element %d\n", i);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  if (rank == 0) printf("matmul %zu %.3f\n", n * n * sizeof *c, elapsed / products * 1e6);
  free(a), free(b), free(c), free(my_a), free(my_c);
  return MPI_Finalize();
}
