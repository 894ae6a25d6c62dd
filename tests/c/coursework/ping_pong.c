// mpicc -O2 ping_pong.c
// mpiexec -n 2 ./a.out
#include <malloc.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <sys/utsname.h>
#include <unistd.h>

int main(int argc, char **argv) {
  int rank, length;
  char host[MPI_MAX_PROCESSOR_NAME], *buffer;
  struct utsname system;
  struct rusage usage;
  struct tms ticks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Get_processor_name(host, &length);
  uname(&system);
  fprintf(stderr, "pid %d on %s (%s), %ld cores, tick %g\n", getpid(), host, system.sysname, sysconf(_SC_NPROCESSORS_ONLN), MPI_Wtick());
  for (size_t bytes = 1; bytes <= 1 << 20; bytes *= 16) {
    if (posix_memalign((void **)&buffer, 4096, bytes)) return 1;
    memset(buffer, rank, bytes);
    double start = MPI_Wtime();
    for (int trip = 0; trip < 4; trip++) {
      if (trip % 2 == rank) buffer[bytes - 1] += 100, MPI_Send(buffer, bytes, MPI_CHAR, !rank, 0, MPI_COMM_WORLD);
      else MPI_Recv(buffer, bytes, MPI_CHAR, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    if (rank == 0) printf("%8zu bytes: last byte %d, misaligned by %lu\n", bytes, buffer[bytes - 1], (unsigned long)buffer % 4096);
    fprintf(stderr, "%.2f MB/s\n", 4e-6 * bytes / (MPI_Wtime() - start));
    free(buffer);
  }
  usleep(1000);
  getrusage(RUSAGE_SELF, &usage);
  times(&ticks);
  fprintf(stderr, "%ld kB, %ld faults, %ld.%06ld s, %ld ticks\n", usage.ru_maxrss, usage.ru_minflt, usage.ru_utime.tv_sec, usage.ru_utime.tv_usec, ticks.tms_utime);
  MPI_Finalize();
}
