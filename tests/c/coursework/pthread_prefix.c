// gcc -O2 pthread_prefix.c -pthread
// ./a.out
/* Prefix sums with a barrier; semaphores then let the threads print in turn. No MPI. */
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdint.h>
#include <stdio.h>
#define T 4

long value[T];
pthread_barrier_t barrier;
pthread_once_t once = PTHREAD_ONCE_INIT;
sem_t turn[T + 1];
int arrivals;

void heading(void) { puts("prefix sums:"); }

void *run(void *arg) {
  int id = (intptr_t)arg;
  pthread_once(&once, heading);
  for (long i = id * 100000L; i < (id + 1) * 100000L; i++) value[id] += i;
  for (int step = 1; step < T; step *= 2) {
    pthread_barrier_wait(&barrier);
    long add = id >= step ? value[id - step] : 0;
    if (pthread_barrier_wait(&barrier) == PTHREAD_BARRIER_SERIAL_THREAD) __sync_fetch_and_add(&arrivals, 1);
    value[id] += add;
  }
  sched_yield();
  sem_wait(&turn[id]);
  printf("thread %d: %ld\n", id, value[id]);
  sem_post(&turn[id + 1]);
  return 0;
}

int main(void) {
  pthread_t threads[T];
  pthread_barrier_init(&barrier, NULL, T);
  for (int i = 0; i <= T; i++) sem_init(&turn[i], 0, i == 0);
  for (int i = 0; i < T; i++) pthread_create(&threads[i], NULL, run, (void *)i);
  for (int i = 0; i < T; i++) pthread_join(threads[i], NULL);
  printf("%d rounds\n", arrivals);
}
