// mpicc -O2 long_sum.c
// mpiexec -n 3 ./a.out 1000000
#include <limits.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char *argv[])
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    long n = atol(argv[1]);
    long first = rank * n / size + 1, last = (rank + 1) * n / size;
    long sum = 0, total;
    unsigned long squares = 0, all_squares;
    double start = MPI_Wtime();
    for (long i = first; i <= last; i++) {
        sum += i;
        squares += i * i;
    }
    MPI_Reduce(&sum, &total, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    MPI_Reduce(&squares, &all_squares, 1, MPI_UNSIGNED_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) {
        printf("1 + ... + %ld = %ld (expected %ld)\n", n, total, n * (n + 1) / 2);
        printf("sum of squares = %lu, which is %.4f%% of LONG_MAX = %ld\n", all_squares, 100.0 * all_squares / LONG_MAX, LONG_MAX);
        fprintf(stderr, "Elapsed: %f s\n", MPI_Wtime() - start);
    }
    MPI_Finalize();
    return 0;
}
