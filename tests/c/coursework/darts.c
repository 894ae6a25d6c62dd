// mpicc -O2 -std=gnu99 darts.c -lm
// mpiexec -n 3 ./a.out extra -n 90000 -s 42 -v
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

int main(int argc, char **argv) {
  int rank, size, opt, seed = 1, verbose = 0;
  long long tosses = 1000, hits = 0, all[64];
  struct timeval t0, t1;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  while ((opt = getopt(argc, argv, "n:s:v")) != -1) {
    switch (opt) {
      case 'n': tosses = strtoll(optarg, NULL, 10); break;
      case 's': seed = atoi(optarg); break;
      case 'v': verbose = 1; break;
      default: MPI_Abort(MPI_COMM_WORLD, 1);
    }
  }
  gettimeofday(&t0, NULL);
  srand(seed + rank);
  for (long long i = rank; i < tosses; i += size) {
    double x = 2.0 * rand() / RAND_MAX - 1, y = 2.0 * rand() / RAND_MAX - 1;
    if (x * x + y * y <= 1) hits++;
  }
  MPI_Gather(&hits, 1, MPI_LONG_LONG_INT, all, 1, MPI_LONG_LONG_INT, 0, MPI_COMM_WORLD);
  gettimeofday(&t1, NULL);
  if (rank == 0) {
    for (int i = 1; i < size; i++) hits += all[i];
    for (int i = 0; verbose && i < size; i++) printf("rank %d hit %lld\n", i, all[i]);
    for (int i = optind; i < argc; i++) printf("ignored argument: %s\n", argv[i]);
    printf("pi ~ %.8f, error %g\n", 4.0 * hits / tosses, fabs(4.0 * hits / tosses - M_PI));
    fprintf(stderr, "%ld us\n", (t1.tv_sec - t0.tv_sec) * 1000000 + t1.tv_usec - t0.tv_usec);
  }
  MPI_Finalize();
}
