// mpicc -O2 floyd.c
// mpiexec -n 2 ./a.out data/graph.txt
/* The rows are allocated one by one, and so are sent one by one. */
#include <limits.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#define INF (LONG_MAX / 2)

int main(int argc, char **argv) {
    int rank, p, n, m, u, v;
    long w;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &p);
    FILE *f = fopen(argv[1], "r");
    if (f == NULL) { perror(argv[1]); MPI_Abort(MPI_COMM_WORLD, 2); }
    fscanf(f, "%d %d", &n, &m);
    long **d = (long **)malloc(n * sizeof(long *));
    for (int i = 0; i < n; i++) {
        d[i] = (long *)malloc(n * sizeof(long));
        for (int j = 0; j < n; j++) d[i][j] = i == j ? 0 : INF;
    }
    while (fscanf(f, "%d %d %ld", &u, &v, &w) == 3) d[u][v] = w;
    fclose(f);
    for (int k = 0; k < n; k++) {
        MPI_Bcast(d[k], n, MPI_LONG, k % p, MPI_COMM_WORLD);
        for (int i = rank; i < n; i += p)
            for (int j = 0; j < n; j++) d[i][j] = MIN(d[i][j], d[i][k] + d[k][j]);
    }
    for (int i = 0; i < n; i++) {
        if (i % p && rank == i % p) MPI_Ssend(&d[i][0], n, MPI_LONG, 0, i, MPI_COMM_WORLD);
        if (i % p && rank == 0) MPI_Recv(&d[i][0], n, MPI_LONG, i % p, i, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        for (int j = 0; rank == 0 && j < n; j++) d[i][j] == INF ? printf("%4s", "inf") : printf("%4ld", d[i][j]);
        if (rank == 0) printf("\n");
    }
    MPI_Finalize();
}
