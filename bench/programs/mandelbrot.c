/* The Mandelbrot set by a master, which hands out rows, and workers.
 *
 *   mandelbrot [SIDE]
 *
 * Prints "mandelbrot bytes microseconds": the size of the picture, and the time to draw it. It must be symmetric.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 500, STOP = -1 };

static int escape(double re, double im) {
  double x = 0, y = 0;
  int steps = 0;
  for (; steps < MOST_STEPS && x * x + y * y <= 4; steps++) {
    double next = x * x - y * y + re;
    y = 2 * x * y + im, x = next;
  }
  return steps;
}

static void work(int side) {
  int row, *pixels = malloc(side * sizeof *pixels);
  while (MPI_Recv(&row, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE), row != STOP) {
    for (int i = 0; i < side; i++) pixels[i] = escape(3.0 * i / side - 2, 1.5 * (2 * row + 1 - side) / side);
    MPI_Send(pixels, side, MPI_INT, 0, row, MPI_COMM_WORLD);
  }
  free(pixels);
}

static void direct(int side, int size) {
  int *picture = malloc(side * side * sizeof *picture), row = 0, stop = STOP;
  double start = MPI_Wtime();
  for (int worker = 1; worker < size; worker++, row++)
    MPI_Send(row < side ? &row : &stop, 1, MPI_INT, worker, 0, MPI_COMM_WORLD);
  for (int received = 0; received < side; received++, row++) {
    MPI_Status status;
    MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
    MPI_Recv(picture + status.MPI_TAG * side, side, MPI_INT, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD, &status);
    MPI_Send(row < side ? &row : &stop, 1, MPI_INT, status.MPI_SOURCE, 0, MPI_COMM_WORLD);
  }
  double elapsed = MPI_Wtime() - start;

  for (int i = 0; i < side; i++) {
    if (memcmp(picture + i * side, picture + (side - 1 - i) * side, side * sizeof *picture) == 0) continue;
    fprintf(stderr, "mandelbrot has a wrong row %d\n", i);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  printf("mandelbrot %zu %.3f\n", side * side * sizeof *picture, elapsed * 1e6);
  free(picture);
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (size < 2) MPI_Abort(MPI_COMM_WORLD, 2);
  int side = argc > 1 ? atoi(argv[1]) : 2000;
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) direct(side, size);
  else work(side);
  return MPI_Finalize();
}
