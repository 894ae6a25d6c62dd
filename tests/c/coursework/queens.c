// mpicc -O2 -std=gnu89 queens.c
// mpiexec -n 3 ./a.out 9
#include <mpi.h>
#include <stdio.h>
#include <time.h>

long solve(all, columns, left, right)
unsigned all, columns, left, right;
{
    long found = 0;
    register unsigned open = all & ~(columns | left | right), bit;
    if (columns == all) return 1;
    for (; open; open ^= bit) {
        bit = open & -open;
        found += solve(all, columns | bit, (left | bit) << 1, (right | bit) >> 1);
    }
    return found;
}

int main(argc, argv)
int argc;
char **argv;
{
    int rank, size, n, i;
    long mine[32], total[32];
    clock_t begin = clock();
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    n = atoi(argv[1]);
    for (i = 0; i < n; i++) mine[i] = i % size == rank ? solve((1 << n) - 1, 1 << i, 2 << i, 1 << i >> 1) : 0;
    MPI_Reduce(mine, total, n, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) for (i = 0; i < n; i++) printf("first queen in column %c: %ld\n", 'a' + i, total[i]);
    fprintf(stderr, "%ld ticks, %.2f s\n", clock() - begin, (double)(clock() - begin) / CLOCKS_PER_SEC);
    MPI_Finalize();
    return 0;
}
