// mpicc -O3 -march=native -mavx2 -mfma -funroll-loops avx_matmul.c
// mpiexec -n 2 ./a.out
#include <immintrin.h>
#include <mpi.h>
#include <stdio.h>
#define N 16

static double A[N][N] __attribute__((aligned(32))), B[N][N] __attribute__((aligned(32))), C[N][N] __attribute__((aligned(32)));

int main(int argc, char **argv) {
  int rank, size, counts[8];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) A[i][j] = (i * 3 + j) % 11 * 0.5, B[i][j] = (i + j * j) % 7 - 3;
  for (int i = rank * N / size; i < (rank + 1) * N / size; i++)
    for (int j = 0; j < N; j += 4) {
      __m256d c = _mm256_setzero_pd();
      for (int k = 0; k < N; k++) c = _mm256_fmadd_pd(_mm256_broadcast_sd(&A[i][k]), _mm256_load_pd(&B[k][j]), c);
      _mm256_store_pd(&C[i][j], c);
    }
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_DOUBLE, C, N * N / size, MPI_DOUBLE, MPI_COMM_WORLD);
  __m256d total = _mm256_set1_pd(0);
  for (int i = 0; i < N * N; i += 4) total += _mm256_loadu_pd(&C[0][0] + i);
  __m128d half = _mm_add_pd(_mm256_castpd256_pd128(total), _mm256_extractf128_pd(total, 1));
  __m256i squares = _mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 8);
  _mm256_storeu_si256((__m256i *)counts, _mm256_mullo_epi32(squares, squares));
#ifdef __AVX2__
  if (rank == 0) printf("AVX2: C[9][5] = %g, sum %g, lane 0 %g, %d\n", C[9][5], _mm_cvtsd_f64(_mm_hadd_pd(half, half)), total[0], counts[7]);
#endif
  MPI_Finalize();
}
