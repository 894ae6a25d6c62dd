/* How the micro-benchmarks in C time a case. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

enum { BATCHES = 5 };

static double epoch_ms(void) {
  struct timeval now;
  gettimeofday(&now, NULL);
  return now.tv_sec * 1e3 + now.tv_usec / 1e3;
}

/* The seconds that the slowest rank takes. */
static double batch(void (*repeat)(int steps), int steps) {
  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime(), slowest;
  repeat(steps);
  double elapsed = MPI_Wtime() - start;
  MPI_Allreduce(&elapsed, &slowest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return slowest;
}

/* Prints "case bytes microseconds start end" for each batch: the time of one of a step's `legs`, and when the batch
 * ran, in milliseconds since 1970. */
static void time_case(const char *name, int bytes, int legs, double seconds, void (*repeat)(int steps)) {
  int rank, steps = 2;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  /* Two long batches in a row end the calibration, so that one cold batch cannot. */
  for (int slow = 0; slow < 2;) {
    if (batch(repeat, steps) >= seconds / BATCHES / 2) slow++;
    else slow = 0, steps *= 2;
  }
  double times[BATCHES], clock[BATCHES + 1] = {epoch_ms()};
  for (int i = 0; i < BATCHES; i++) times[i] = batch(repeat, steps), clock[i + 1] = epoch_ms();
  for (int i = 0; rank == 0 && i < BATCHES; i++)
    printf("%s %d %.4f %.1f %.1f\n", name, bytes, times[i] / steps / legs * 1e6, clock[i], clock[i + 1]);
}
