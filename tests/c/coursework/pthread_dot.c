// mpicc -O2 -pthread pthread_dot.c
// mpiexec -n 2 ./a.out 3
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#define LENGTH 30000

long thread_count;
double *a, *b, node_sum;
pthread_mutex_t mutex;

void *Dot(void *rank) {
   long my_rank = (long) rank, n = LENGTH / thread_count;
   double sum = 0;
   for (long i = my_rank * n; i < (my_rank + 1) * n; i++) sum += a[i] * b[i];
   pthread_mutex_lock(&mutex);
   node_sum += sum;
   pthread_mutex_unlock(&mutex);
   pthread_exit((void *) (long) sum);
}

int main(int argc, char *argv[]) {
   int rank;
   double total;
   pthread_attr_t attr;
   MPI_Init(&argc, &argv);
   MPI_Comm_rank(MPI_COMM_WORLD, &rank);
   thread_count = strtol(argv[1], NULL, 10);
   pthread_t *handles = malloc(thread_count * sizeof(pthread_t));
   a = malloc(LENGTH * sizeof(double)), b = malloc(LENGTH * sizeof(double));
   for (int i = 0; i < LENGTH; i++) a[i] = i, b[i] = i + rank;
   pthread_mutex_init(&mutex, NULL);
   pthread_attr_init(&attr);
   pthread_attr_setdetachstate(&attr, PTHREAD_CREATE_JOINABLE);
   for (long t = 0; t < thread_count; t++) pthread_create(&handles[t], &attr, Dot, (void *) t);
   for (long t = 0; t < thread_count; t++) {
      void *part;
      pthread_join(handles[t], &part);
      if (rank == 0) printf("thread %ld gave %ld\n", t, (long) part);
   }
   MPI_Reduce(&node_sum, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
   if (rank == 0) printf("Done. Hybrid sum = %f\n", total);
   pthread_mutex_destroy(&mutex);
   MPI_Finalize();
   pthread_exit(NULL);
}
