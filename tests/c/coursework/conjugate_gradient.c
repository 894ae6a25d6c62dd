// mpicc -O3 -std=c11 conjugate_gradient.c -lm
// mpiexec -n 2 ./a.out 16
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { size_t rows, *start, *column; double *value; } csr_t;

static double dot(size_t n, const double *restrict x, const double *restrict y) {
    double local = 0, global;
    for (size_t i = 0; i < n; ++i) local += x[i] * y[i];
    MPI_Allreduce(&local, &global, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return global;
}

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const size_t N = atoi(argv[1]), n = N / size;
    csr_t A = {.rows = n, .start = calloc(n + 1, 8), .column = malloc(3 * n * 8), .value = malloc(3 * n * 8)};
    for (size_t i = 0, k = 0; i < n; A.start[++i] = k)
        for (size_t row = rank * n + i, j = row - 1; j != row + 2; ++j)
            if (j < N) A.column[k] = j, A.value[k++] = j == row ? 2.5 : -1;
    double *x = calloc(n, sizeof *x), *r = aligned_alloc(64, n * sizeof *r), *q = malloc(n * sizeof *q), *whole;
    MPI_Alloc_mem(N * sizeof(double), MPI_INFO_NULL, &whole);
    double *p = whole + rank * n;
    for (size_t i = 0; i < n; ++i) p[i] = r[i] = 1 + (rank * n + i) % 3;
    double rho = dot(n, r, r);
    for (int it = 0; it < 10; ++it) {
        MPI_Allgather(MPI_IN_PLACE, n, MPI_DOUBLE, whole, n, MPI_DOUBLE, MPI_COMM_WORLD);
        for (size_t i = 0; i < n; ++i) {
            q[i] = 0;
            for (size_t k = A.start[i]; k < A.start[i + 1]; ++k) q[i] += A.value[k] * whole[A.column[k]];
        }
        double alpha = rho / dot(n, p, q), old = rho;
        for (size_t i = 0; i < n; ++i) x[i] += alpha * p[i], r[i] -= alpha * q[i];
        rho = dot(n, r, r);
        for (size_t i = 0; i < n; ++i) p[i] = r[i] + rho / old * p[i];
        if (rank == 0) printf("%2d  |r| = %.10E  x0 = %.12f\n", it, sqrt(rho), x[0]);
    }
    MPI_Free_mem(whole);
    MPI_Finalize();
}
