// mpicc -O2 -fopenmp omp_histogram.c
// OMP_NUM_THREADS=3 mpiexec -n 2 ./a.out data/text.txt
/* Four ways to count letters safely. All must agree. */
#include <ctype.h>
#include <mpi.h>
#include <omp.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank, size;
  static char text[4096];
  long counts[4][26] = {{0}}, total[4][26], reduced[26] = {0};
  double weight = 0;
  omp_lock_t locks[26];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  size_t length = fread(text, 1, sizeof text, fopen(argv[1], "r"));
  for (int i = 0; i < 26; i++) omp_init_lock(&locks[i]);
#pragma omp parallel for schedule(dynamic, 16) reduction(+ : reduced[:26])
  for (size_t i = rank; i < length; i += size) {
    if (!isalpha(text[i])) continue;
    int letter = tolower(text[i]) - 'a';
#pragma omp atomic
    counts[0][letter]++;
#pragma omp critical(count)
    counts[1][letter]++;
    omp_set_lock(&locks[letter]);
    counts[2][letter]++;
    omp_unset_lock(&locks[letter]);
    reduced[letter]++;
#pragma omp atomic update
    weight += letter * 0.25;
  }
  for (int i = 0; i < 26; i++) omp_destroy_lock(&locks[i]), counts[3][i] = reduced[i];
  MPI_Reduce(counts, total, 4 * 26, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
  for (int i = 0; rank == 0 && i < 26; i++) printf("%c %ld %ld %ld %ld\n", 'a' + i, total[0][i], total[1][i], total[2][i], total[3][i]);
  if (rank == 0) printf("weight %g\n", weight);
  MPI_Finalize();
}
