// mpicc usage.c
// mpiexec -n 2 ./a.out 99999999999999999999
#include <errno.h>
#include <libgen.h>
#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int rank;

static void finish(void) {
  MPI_Finalize();
}

static void die(int status, const char *format, ...) {
  va_list args;
  va_start(args, format);
  if (rank == 0) vprintf(format, args);
  va_end(args);
  fflush(stdout);
  exit(status);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  atexit(finish);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (argc != 2) die(1, "Usage: %s <n>\n", basename(argv[0]));
  char *end;
  errno = 0;
  long n = strtol(argv[1], &end, 10);
  if (errno || *end) die(3, "%s:%d: %s: %s became %ld: %s\n", __FILE__, __LINE__, __func__, argv[1], n, strerror(errno));
  printf("n = %ld\n", n);
  return 0;
}
