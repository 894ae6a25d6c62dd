/* Shows that ranks which share a memory keep apart. Its argument picks a misdeed for rank 3. */
#include <errno.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { COUNT = 100000 };
static long own[COUNT], offset = 7;

static void add(void *in, void *inout, int *count, MPI_Datatype *type) {
  for (int i = 0; i < *count; i++) ((long *)inout)[i] += ((long *)in)[i];
}

static void misbehave(const char *how) {
  /* With 32 MiB each, this is where the next rank keeps its array. */
  long *volatile next = (long *)((char *)own + (32 << 20) + 65536);
  if (!strcmp(how, "store")) *next = 1; /* line of store */
  if (!strcmp(how, "fill")) memset(own, 0, (char *)(next + 1) - (char *)own); /* line of fill */
  if (!strcmp(how, "send")) MPI_Send(next, 1, MPI_LONG, 0, 0, MPI_COMM_WORLD);
  if (!strcmp(how, "write")) exit(write(1, next, 8) < 0 && errno == EFAULT ? 14 : 1);
  if (!strcmp(how, "allocate")) exit((next = malloc(40 << 20)) ? 1 : 12);
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  offset += rank;
  for (int i = 0; i < COUNT; i++) own[i] += offset;
  if (rank == 3) misbehave(argv[1]);

  long *previous = malloc(sizeof own), mine = 0, sum;
  MPI_Sendrecv(own, COUNT, MPI_LONG, (rank + 1) % size, 0, previous, COUNT, MPI_LONG, (rank + size - 1) % size, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  for (int i = 0; i < COUNT; i++) mine += previous[i];
  MPI_Op op;
  MPI_Op_create(add, 1, &op);
  MPI_Allreduce(&mine, &sum, 1, MPI_LONG, op, MPI_COMM_WORLD);
  if (rank == size - 1) {
    char word[16] = "";
    fscanf(fopen("word.txt", "r"), "%15s", word);
    printf("%ld %s %s %s\n", sum, argv[1], getenv("WORD"), word);
  }
  MPI_Finalize();
}
