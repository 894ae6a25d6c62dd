// mpicc election.c
// mpiexec -n 4 ./a.out | sort
/* Leader election on a ring: the largest id travels all the way round. */
#include "mpi.h"
#include <stdio.h>
#include <stdlib.h>
#include <stdbool.h>

int main(int argc, char** argv) {
  int me, n;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Comm_size(MPI_COMM_WORLD, &n);
  srandom(me * 7919 + 13);
  long id = random() * 1000 + me, best = id, passing = id;
  for (int round = 1; round < n; round++) {
    MPI_Sendrecv_replace(&passing, 1, MPI_LONG, (me + 1) % n, round, (me - 1 + n) % n, round, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    printf("[%d] round %d: got %ld\n", me, round, passing);
    if (passing > best) best = passing;
  }
  bool leader = best == id, any;
  MPI_Allreduce(&leader, &any, 1, MPI_C_BOOL, MPI_LOR, MPI_COMM_WORLD);
  printf("[%d] id %#lx, %s, elected: %s\n", me, id, leader ? "leader" : "follower", any ? "yes" : "no");
  MPI_Finalize();
  return EXIT_SUCCESS;
}
