// mpicc -O2 matvec.c
// mpiexec -n 3 ./a.out data/matrix.txt product.txt
#include <errno.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    int rank, p, n;
    double *A = NULL, *y = NULL;
    FILE *in;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &p);
    if (rank == 0) {
        if (!fopen("settings.txt", "r")) printf("no settings: %s (errno %d)\n", strerror(errno), errno);
        in = fopen(argv[1], "r");
        fscanf(in, "%d", &n);
        A = malloc(sizeof(double) * n * n);
        y = malloc(sizeof(double) * n);
        for (int i = 0; i < n * n; i++) fscanf(in, "%lf", A + i);
    }
    MPI_Bcast(&n, 1, MPI_INT, 0, MPI_COMM_WORLD);
    double *x = malloc(n * sizeof *x);
    if (rank == 0) for (int i = 0; i < n; i++) fscanf(in, "%lf", &x[i]);
    MPI_Bcast(x, n, MPI_DOUBLE, 0, MPI_COMM_WORLD);

    int rows[p], first[p], counts[p], displs[p];
    for (int r = 0, at = 0; r < p; at += rows[r++]) {
        rows[r] = n / p + (r < n % p);
        first[r] = at, counts[r] = rows[r] * n, displs[r] = at * n;
    }
    double (*mine)[n] = malloc(rows[rank] * sizeof *mine), *part = calloc(rows[rank], sizeof(double));
    MPI_Scatterv(A, counts, displs, MPI_DOUBLE, mine, counts[rank], MPI_DOUBLE, 0, MPI_COMM_WORLD);
    for (int i = 0; i < rows[rank]; i++)
        for (int j = 0; j < n; j++) part[i] += mine[i][j] * x[j];
    MPI_Gatherv(part, rows[rank], MPI_DOUBLE, y, rows, first, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    if (rank == 0) {
        FILE *out = fopen(argv[2], "w");
        for (int i = 0; i < n; i++) fprintf(out, "%10.4f\n", y[i]);
        printf("wrote %ld bytes\n", ftell(out));
        fclose(out);
    }
    free(A); free(x); free(y); free(mine); free(part);
    MPI_Finalize();
}
