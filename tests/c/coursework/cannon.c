// mpicc -O2 -std=c99 cannon.c
// mpiexec -n 4 ./a.out 6
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

/* Row pointers into one block, so that &m[0][0] is the whole matrix. */
int **alloc_matrix(int n) {
	int *cells = calloc(n * n, sizeof(int)), **m = malloc(n * sizeof(int *));
	for (int i = 0; i < n; i++) m[i] = cells + i * n;
	return m;
}

void shift(int **m, int count, int dim, int by, MPI_Comm grid) {
	int from, to;
	MPI_Cart_shift(grid, dim, -by, &from, &to);
	MPI_Sendrecv_replace(&(m[0][0]), count, MPI_INT, to, 0, from, 0, grid, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
	int p, rank, dims[2] = {0, 0}, periods[2] = {1, 1}, at[2], n = atoi(argv[1]);
	MPI_Comm grid;
	MPI_Init(&argc, &argv);
	MPI_Comm_size(MPI_COMM_WORLD, &p);
	MPI_Dims_create(p, 2, dims);
	MPI_Cart_create(MPI_COMM_WORLD, 2, dims, periods, 0, &grid);
	MPI_Comm_rank(grid, &rank);
	MPI_Cart_coords(grid, rank, 2, at);
	int q = dims[0], s = n / q, sizes[2] = {n, n}, sub[2] = {s, s}, starts[2] = {0, 0}, ones[p], displs[p];
	MPI_Datatype whole, block;
	MPI_Type_create_subarray(2, sizes, sub, starts, MPI_ORDER_C, MPI_INT, &whole);
	MPI_Type_create_resized(whole, 0, s * sizeof(int), &block);
	MPI_Type_commit(&block);
	for (int r = 0; r < p; r++) ones[r] = 1, displs[r] = r / q * n + r % q;

	int **A = alloc_matrix(n), **B = alloc_matrix(n), **a = alloc_matrix(s), **b = alloc_matrix(s), **c = alloc_matrix(s);
	if (rank == 0) for (int i = 0; i < n * n; i++) A[0][i] = rand() % 10, B[0][i] = rand() % 10;
	MPI_Scatterv(*A, ones, displs, block, *a, s * s, MPI_INT, 0, grid);
	MPI_Scatterv(*B, ones, displs, block, *b, s * s, MPI_INT, 0, grid);
	shift(a, s * s, 1, at[0], grid);
	shift(b, s * s, 0, at[1], grid);
	for (int step = 0; step < q; step++) {
		for (int i = 0; i < s; i++) for (int j = 0; j < s; j++) for (int k = 0; k < s; k++) c[i][j] += a[i][k] * b[k][j];
		shift(a, s * s, 1, 1, grid);
		shift(b, s * s, 0, 1, grid);
	}
	MPI_Gatherv(c[0], s * s, MPI_INT, A[0], ones, displs, block, 0, grid);
	if (rank == 0) for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) printf("%4d%c", A[i][j], j == n - 1 ? '\n' : ' ');
	MPI_Finalize();
}
