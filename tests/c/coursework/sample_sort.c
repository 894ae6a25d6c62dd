// mpicc -O2 sample_sort.c
// mpiexec -n 3 ./a.out 5000 | sort
#include <assert.h>
#include <inttypes.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static int cmp(const void *a, const void *b) {
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

int main(int argc, char **argv) {
    int rank, p;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &p);
    size_t n = strtoul(argv[1], NULL, 0);
    uint64_t *keys = malloc(n * sizeof *keys), state = 88172645463325252UL + rank, samples[p], all[p * p];
    for (size_t i = 0; i < n; i++) state ^= state << 13, state ^= state >> 7, keys[i] = state ^= state << 17;
    qsort(keys, n, sizeof *keys, cmp);
    for (int i = 0; i < p; i++) samples[i] = keys[i * n / p];
    MPI_Allgather(samples, p, MPI_UINT64_T, all, p, MPI_UINT64_T, MPI_COMM_WORLD);
    qsort(all, p * p, sizeof *all, cmp);

    int *out = calloc(4 * p, sizeof(int)), *in = out + p, *out_at = in + p, *in_at = out_at + p;
    for (size_t i = 0, to = 0; i < n; i++) {
        while (to < p - 1 && keys[i] > all[(to + 1) * p + 1]) to++;
        out[to]++;
    }
    MPI_Alltoall(out, 1, MPI_INT, in, 1, MPI_INT, MPI_COMM_WORLD);
    for (int i = 1; i < p; i++) out_at[i] = out_at[i - 1] + out[i - 1], in_at[i] = in_at[i - 1] + in[i - 1];
    size_t mine = in_at[p - 1] + in[p - 1], total;
    uint64_t *bucket = malloc(mine * sizeof *bucket);
    MPI_Alltoallv(keys, out, out_at, MPI_UNSIGNED_LONG, bucket, in, in_at, MPI_UNSIGNED_LONG, MPI_COMM_WORLD);
    qsort(bucket, mine, sizeof *bucket, cmp);
    MPI_Allreduce(&mine, &total, 1, MPI_UNSIGNED_LONG_LONG, MPI_SUM, MPI_COMM_WORLD);
    assert(total == n * p);
    printf("rank %d: %zu of %zu keys, %" PRIu64 " .. %lu\n", rank, mine, total, bucket[0], bucket[mine - 1]);
    MPI_Finalize();
}
