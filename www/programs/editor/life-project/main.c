/* A project of several files: the Game of Life. It reads glider.txt, and writes the picture trail.pgm. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#include "board.h"

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int steps = argc > 1 ? atoi(argv[1]) : 100;

  static Board board, next, trail;
  if (rank == 0 && !read_board("glider.txt", board)) MPI_Abort(MPI_COMM_WORLD, 1);
  MPI_Bcast(board, SIDE * SIDE, MPI_UNSIGNED_CHAR, 0, MPI_COMM_WORLD);

  /* Each rank works out a band of rows, and then all ranks get all bands. */
  int counts[size], starts[size];
  for (int r = 0; r < size; r++) {
    starts[r] = r * SIDE / size * SIDE;
    counts[r] = (r + 1) * SIDE / size * SIDE - starts[r];
  }
  for (int step = 1; step <= steps; step++) {
    for (int cell = starts[rank]; cell < starts[rank] + counts[rank]; cell++)
      next[cell] = lives_on(board, cell);
    MPI_Allgatherv(next + starts[rank], counts[rank], MPI_UNSIGNED_CHAR, board, counts, starts,
                   MPI_UNSIGNED_CHAR, MPI_COMM_WORLD);
    /* The later a cell lived, the brighter it is. */
    for (int cell = 0; cell < SIDE * SIDE; cell++)
      if (board[cell]) trail[cell] = step == steps ? 255 : 160 * step / steps;
  }

  if (rank == 0) {
    write_picture("trail.pgm", trail);
    printf("wrote trail.pgm after %d steps\n", steps);
  }
  MPI_Finalize();
  return 0;
}
