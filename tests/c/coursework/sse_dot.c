// mpicc -O2 -msse4.1 sse_dot.c
// mpiexec -n 2 ./a.out
#include <mpi.h>
#include <smmintrin.h>
#include <stdio.h>
#include <stdlib.h>
#include <xmmintrin.h>
#define N 1024

int main(int argc, char **argv) {
  int rank, peaks[4];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  float *x = _mm_malloc(N * sizeof(float), 16), y[N] __attribute__((aligned(16))), dot, total;
  srand(rank + 5);
  for (int i = 0; i < N; i++) x[i] = rand() % 1000 / 8.0f, y[i] = rand() / (float)RAND_MAX;
  __m128 sum = _mm_setzero_ps();
  __m128i peak = _mm_set1_epi32(0);
  int above = 0;
  for (int i = 0; i < N; i += 4) {
    _mm_prefetch((char *)(x + i), _MM_HINT_T0);
    __m128 product = _mm_mul_ps(_mm_load_ps(x + i), _mm_sqrt_ps(_mm_loadu_ps(y + i)));
    sum = _mm_add_ps(sum, product);
    peak = _mm_max_epi32(peak, _mm_cvtps_epi32(product));
    above += __builtin_popcount(_mm_movemask_ps(_mm_cmpgt_ps(product, _mm_set1_ps(50))));
  }
  sum = _mm_hadd_ps(sum, sum);
  _mm_store_ss(&dot, _mm_add_ss(sum, _mm_shuffle_ps(sum, sum, _MM_SHUFFLE(1, 1, 1, 1))));
  _mm_storeu_si128((__m128i *)peaks, peak);
  MPI_Reduce(&dot, &total, 1, MPI_FLOAT, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("dot %f, %d above 50, peaks %d %d %d %d\n", total, above, peaks[0], peaks[1], peaks[2], peaks[3]);
  _mm_free(x);
  MPI_Finalize();
}
