/* One-sided calls: a rank writes and reads another's memory, and that rank makes no matching call. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);

  /* The window is the memory that each rank opens to the others. */
  enum { MAILBOX, TOTAL };
  int exposed[2] = {0, 0};
  MPI_Win window;
  MPI_Win_create(exposed, sizeof exposed, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window);

  /* What starts after one fence is complete after the next. */
  int square = rank * rank, total;
  MPI_Win_fence(0, window);
  MPI_Put(&square, 1, MPI_INT, (rank + 1) % size, MAILBOX, 1, MPI_INT, window);
  MPI_Accumulate(&square, 1, MPI_INT, 0, TOTAL, 1, MPI_INT, MPI_SUM, window);
  MPI_Win_fence(0, window);
  MPI_Get(&total, 1, MPI_INT, 0, TOTAL, 1, MPI_INT, window);
  MPI_Win_fence(0, window);

  printf("was given %d; the squares add up to %d\n", exposed[MAILBOX], total);
  MPI_Win_free(&window);
  MPI_Finalize();
  return 0;
}
