// mpicc -O2 -pthread pthread_store.c
// mpiexec -n 2 ./a.out | sort
/* A distributed table. On each rank a server thread answers requests while the main thread makes its own. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

enum { PUT, GET, QUIT, REQUEST_TAG = 1, REPLY_TAG };
long table[16];
pthread_rwlock_t guard = PTHREAD_RWLOCK_INITIALIZER;

void *serve() {
  for (;;) {
    long request[3];
    MPI_Status status;
    MPI_Recv(request, 3, MPI_LONG, MPI_ANY_SOURCE, REQUEST_TAG, MPI_COMM_WORLD, &status);
    if (request[0] == QUIT) return NULL;
    request[0] == PUT ? pthread_rwlock_wrlock(&guard) : pthread_rwlock_rdlock(&guard);
    long value = request[0] == PUT ? table[request[1]] = request[2] : table[request[1]];
    pthread_rwlock_unlock(&guard);
    MPI_Send(&value, 1, MPI_LONG, status.MPI_SOURCE, REPLY_TAG, MPI_COMM_WORLD);
  }
}

long ask(int owner, long what, long key, long value) {
  long request[3] = {what, key, value};
  MPI_Send(request, 3, MPI_LONG, owner, REQUEST_TAG, MPI_COMM_WORLD);
  if (what != QUIT) MPI_Recv(&value, 1, MPI_LONG, owner, REPLY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return value;
}

int main(int argc, char **argv) {
  int provided, rank, size;
  pthread_t server;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  pthread_create(&server, NULL, serve, NULL);
  for (long key = rank * 3; key < rank * 3 + 3; key++) ask(key % size, PUT, key, 1L << (10 * key));
  MPI_Barrier(MPI_COMM_WORLD);
  for (long key = 0; key < size * 3; key++) printf("rank %d reads %ld -> %ld\n", rank, key, ask(key % size, GET, key, 0));
  MPI_Barrier(MPI_COMM_WORLD);
  ask(rank, QUIT, 0, 0);
  pthread_join(server, NULL);
  MPI_Finalize();
}
