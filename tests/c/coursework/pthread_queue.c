// mpicc -O2 pthread_queue.c -lpthread
// mpiexec -n 2 ./a.out
/* Rank 1's main thread receives numbers into a bounded queue, and its workers factor them. */
#include <mpi.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#define SLOTS 4
#define JOBS 20

struct { long items[SLOTS]; int head, count, closed; } queue;
pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t not_empty = PTHREAD_COND_INITIALIZER, not_full = PTHREAD_COND_INITIALIZER;
atomic_long factor_sum;
__thread int handled;

void *worker(int *result) {
  for (;; handled++) {
    pthread_mutex_lock(&lock);
    while (!queue.count && !queue.closed) pthread_cond_wait(&not_empty, &lock);
    if (!queue.count) break;
    long n = queue.items[queue.head];
    queue.head = (queue.head + 1) % SLOTS, queue.count--;
    pthread_cond_signal(&not_full);
    pthread_mutex_unlock(&lock);
    for (long d = 2; d * d <= n; d++) while (n % d == 0 && n > d) n /= d;
    atomic_fetch_add(&factor_sum, n);
  }
  pthread_mutex_unlock(&lock);
  *result = handled;
  return NULL;
}

int main(int argc, char **argv) {
  int rank, provided, counts[2];
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) for (long n = 10000000000; n < 10000000000 + JOBS; n++) MPI_Send(&n, 1, MPI_LONG, 1, 0, MPI_COMM_WORLD);
  if (rank == 1) {
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) pthread_create(threads + i, NULL, (void *)worker, counts + i);
    for (int i = 0; i < JOBS; i++) {
      long n;
      MPI_Recv(&n, 1, MPI_LONG, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      pthread_mutex_lock(&lock);
      while (queue.count == SLOTS) pthread_cond_wait(&not_full, &lock);
      queue.items[(queue.head + queue.count++) % SLOTS] = n;
      queue.closed = i == JOBS - 1;
      pthread_cond_broadcast(&not_empty);
      pthread_mutex_unlock(&lock);
    }
    for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
    printf("%d jobs (%d by main); the largest factors add up to %ld\n", counts[0] + counts[1], handled, factor_sum);
  }
  MPI_Finalize();
}
