/* Prints many short lines, as a program that traces itself does. Its time is that of the whole command.
 *
 *   printing [LINES]
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  for (int line = rank, lines = argc > 1 ? atoi(argv[1]) : 1000000; line < lines; line += size)
    printf("rank %d is at line %d\n", rank, line);
  return MPI_Finalize();
}
