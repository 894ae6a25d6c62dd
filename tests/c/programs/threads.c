/* One case for each first argument. Those that end well print the same with gcc on Linux. */
#define _GNU_SOURCE
#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <mpi.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

enum { TEAM = 4, ROUNDS = 2000 };

static int rank;
static const char *argument;
static pthread_mutex_t first = PTHREAD_MUTEX_INITIALIZER, second = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t barrier;
static sem_t ready, never;

static pthread_t start(void *(*routine)(void *), long number) {
  pthread_t thread;
  assert(pthread_create(&thread, NULL, routine, (void *)number) == 0);
  return thread;
}

static long finish(pthread_t thread) {
  void *result;
  assert(pthread_join(thread, &result) == 0);
  return (long)result;
}

/* The sum of the results. */
static long team(void *(*routine)(void *)) {
  pthread_t threads[TEAM];
  long sum = 0;
  for (long i = 0; i < TEAM; i++) threads[i] = start(routine, i);
  for (int i = 0; i < TEAM; i++) sum += finish(threads[i]);
  return sum;
}

static struct timespec soon(void) {
  struct timespec time;
  clock_gettime(CLOCK_REALTIME, &time);
  long nanoseconds = time.tv_nsec + 20000000;
  return (struct timespec){time.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
}

static pthread_spinlock_t spin;
static pthread_rwlock_t shared = PTHREAD_RWLOCK_INITIALIZER;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t key;
static long by_mutex, by_spin, by_rwlock, inits;
static atomic_long by_atomic, destroyed, serial;
static _Thread_local long own = 7;

static void destroy(void *value) { destroyed += (long)value; }
static void init(void) { inits++, pthread_key_create(&key, destroy); }

static void *count(void *number) {
  pthread_once(&once, init);
  pthread_setspecific(key, (char *)number + 1);
  for (int i = 0; i < ROUNDS; i++) {
    pthread_mutex_lock(&first), by_mutex++, pthread_mutex_unlock(&first);
    pthread_spin_lock(&spin), by_spin++, pthread_spin_unlock(&spin);
    pthread_rwlock_wrlock(&shared), by_rwlock++, pthread_rwlock_unlock(&shared);
    pthread_rwlock_rdlock(&shared), assert(by_rwlock > i), pthread_rwlock_unlock(&shared);
    free(memset(malloc(1 + i * 37 % 5000), 1, 1));
    by_atomic++, own++;
    if (i % 20 == 0) serial += pthread_barrier_wait(&barrier) == PTHREAD_BARRIER_SERIAL_THREAD;
  }
  return (void *)own;
}

static void say(void *text) { puts(text); }

static void *leave_early(void *unused) {
  pthread_cleanup_push(say, "outer handler");
  pthread_cleanup_push(say, "inner handler");
  pthread_exit((void *)(1L << 40));
  pthread_cleanup_pop(0);
  pthread_cleanup_pop(0);
}

static void unlock(void *mutex) { pthread_mutex_unlock(mutex); }

static void *be_cancelled(void *where) {
  sem_post(&ready);
  if ((long)where == 0) sleep(1000);
  if ((long)where == 1) sem_wait(&never);
  while ((long)where == 2) pthread_testcancel();
  pthread_mutex_lock(&first);
  pthread_cleanup_push(unlock, &first);
  for (;;) pthread_cond_wait(&changed, &first);
  pthread_cleanup_pop(0);
}

static void *use_stack(void *bytes) {
  volatile char block[(long)bytes]; /* line of use_stack */
  for (long i = 0; i < (long)bytes; i += 512) block[i] = 1;
  return (void *)(long)(block[0] + sched_yield());
}

static void *post(void *unused) { return sem_post(&ready), NULL; }
static void without_argument(void) { own = 0, puts("no argument"); }
static void with_int(int number) { printf("int %d\n", number); }
static int c11(void *number) { return (int)(long)number * -2; }

static void library(void) {
  pthread_spin_init(&spin, 0);
  pthread_barrier_init(&barrier, NULL, TEAM);
  long owns = team(count);
  printf("%ld %ld %ld %ld %ld\n", by_mutex, by_spin, by_rwlock, (long)by_atomic, owns);
  printf("own %ld inits %ld destroyed %ld serial %ld\n", own, inits, (long)destroyed, (long)serial);
  printf("exit %ld\n", finish(start(leave_early, 0)));

  for (long where = 0; where < 4; where++) {
    pthread_t thread = start(be_cancelled, where);
    sem_wait(&ready);
    usleep(where % 2 * 5000);
    pthread_cancel(thread);
    printf("cancelled %d\n", (void *)finish(thread) == PTHREAD_CANCELED);
  }

  struct timespec limit = soon();
  pthread_mutex_lock(&first);
  int timed_out = pthread_cond_timedwait(&changed, &first, &limit) == ETIMEDOUT;
  limit = soon();
  printf("timed out %d %d\n", timed_out, sem_timedwait(&never, &limit) && errno == ETIMEDOUT);
  pthread_mutex_unlock(&first);

  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 20 << 20);
  pthread_create(&thread, &attributes, use_stack, (void *)(19L << 20));
  printf("stacks %ld %ld\n", finish(thread), finish(start(use_stack, 7 << 20)));

  /* Their stacks would fill the memory, were they not freed. */
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  for (int i = 0; i < 300; i++) assert(pthread_create(&thread, &attributes, post, NULL) == 0), sem_wait(&ready);

  finish(start((void *(*)(void *))without_argument, 0));
  finish(start((void *(*)(void *))(void (*)(void))with_int, 5));
  int result;
  thrd_t other;
  thrd_create(&other, c11, (void *)21);
  thrd_join(other, &result);
  printf("c11 %d\n", result);
}

static int turn;

static void *take_turns(void *number) {
  pthread_mutex_lock(&first);
  for (int round = 0; round < 50; round++) {
    while (turn % TEAM != (long)number) pthread_cond_wait(&changed, &first);
    printf("%d\n", turn++);
    pthread_cond_broadcast(&changed);
  }
  pthread_mutex_unlock(&first);
  return NULL;
}

/* Each rank's threads count on from where the last rank's stopped. */
static void order(void) {
  if (rank == 1) MPI_Recv(&turn, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  team(take_turns);
  if (rank == 0) MPI_Send(&turn, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
}

static void *open_file(void *unused) {
  mkdir("inner", 0777), assert(chdir("inner") == 0);
  return (void *)(long)open("log", O_RDWR | O_CREAT, 0666);
}

static int log_file;

static void *write_file(void *number) {
  for (int i = 0; i < 25; i++) assert(write(log_file, &"abcd"[(long)number], 1) == 1);
  return NULL;
}

static void *close_file(void *unused) { return (void *)(long)close(log_file); }

static void *read_input(void *unused) {
  long sum = 0;
  for (int number; scanf("%d", &number) == 1;) sum += number;
  return (void *)sum;
}

static void files(void) {
  log_file = finish(start(open_file, 0));
  team(write_file);
  printf("position %ld\n", (long)lseek(log_file, 0, SEEK_CUR));
  finish(start(close_file, 0));
  struct stat about;
  printf("closed %d\n", write(log_file, "x", 1) < 0 && errno == EBADF);
  printf("size %ld\n", stat("log", &about) ? -1 : (long)about.st_size);
  printf("sum %ld\n", team(read_input));
}

static void *block(void *unused) { return sem_post(&ready), sem_wait(&never), NULL; }
static void *nap(void *unused) { return sem_post(&ready), sleep(1000), NULL; }
static void *listen_on(void *unused) { return sem_post(&ready), (void *)(long)getchar(); }

static void *spin_on(void *unused) {
  sem_post(&ready);
  for (volatile int again = 1; again;) continue;
  return NULL;
}

static void *(*idler(void))(void *) {
  return !strcmp(argument, "spin") ? spin_on : !strcmp(argument, "sleep") ? nap : !strcmp(argument, "read") ? listen_on : block;
}

static void main_returns(void) {
  start(idler(), 0);
  sem_wait(&ready);
  printf("unfinished line");
}

static void *exit_with(void *status) {
  sem_wait(&ready);
  printf("unfinished line");
  exit((long)status);
}

static void thread_exits(void) {
  MPI_Finalize();
  start(exit_with, 0);
  idler()(NULL);
  puts("not reached");
}

static void thread_exits_badly(void) { start(exit_with, 3), spin_on(NULL); }
static void all_spin(void) { start(spin_on, 0), puts("spinning"), spin_on(NULL); }

static void *outlive(void *main_thread) { return printf("main left %ld\n", finish((pthread_t)main_thread)), NULL; }
static void main_leaves(void) { MPI_Finalize(), start(outlive, (long)pthread_self()), pthread_exit((void *)9); }

static void *wild(void *address) {
  printf("last words");
  *(volatile int *)address = 1; /* line of wild */
  return NULL;
}

static void *give_up(void *unused) { abort(); /* line of give_up */ }

static void crashes(void) { finish(start(post, 0)), start(wild, 0xfffffff0L), spin_on(NULL); }
static void aborts(void) { finish(start(give_up, 0)); }
static void overflows(void) { finish(start(use_stack, 9 << 20)); }

static void *lock_both(void *reversed) {
  pthread_mutex_lock(reversed ? &second : &first);
  pthread_barrier_wait(&barrier);
  int error = pthread_mutex_lock(reversed ? &first : &second); /* line of lock_both */
  return (void *)(long)!error;
}

static void deadlocks(void) {
  pthread_barrier_init(&barrier, NULL, 2);
  pthread_t thread = start(lock_both, 0);
  start(lock_both, 1);
  assert(pthread_join(thread, NULL) == 0); /* line of deadlocks */
}

static void *dawdle(void *unused) { return usleep(20000), NULL; }

static void is_forgotten(void) {
  start(dawdle, 0);
  assert(sem_wait(&never) == 0); /* line of is_forgotten */
}

static void waits_for_message(void) {
  start(block, 0);
  start(dawdle, 0);
  MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* line of waits_for_message */
}

static void too_many(void) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 1 << 16);
  int started = 0, error;
  for (pthread_t thread; !(error = pthread_create(&thread, &attributes, block, NULL));) started++;
  printf("%d %s\n", started, error == EAGAIN ? "EAGAIN" : "other");
}

static long zeroed[1 << 16];

static void *soil(void *number) {
  volatile long *block = malloc(sizeof zeroed), found = 0;
  for (int i = 0; i < 1 << 16; i++) found |= block[i], block[i] = -1;
  for (int i = (long)number; i < 1 << 16; i += TEAM) found |= zeroed[i], zeroed[i] = -1;
  return (void *)(long)(found == -1);
}

static void soils(void) { printf("%ld found old data\n", team(soil)); }
static void cores(void) { printf("%ld\n", sysconf(_SC_NPROCESSORS_ONLN)); }

int main(int argc, char **argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  sem_init(&ready, 0, 0);
  sem_init(&never, 0, 0);
  argument = argv[2];
#define CASE(name) if (!strcmp(argv[1], #name)) name();
  CASE(library) CASE(order) CASE(files) CASE(main_returns) CASE(thread_exits) CASE(thread_exits_badly) CASE(all_spin)
  CASE(main_leaves) CASE(crashes) CASE(aborts) CASE(overflows) CASE(deadlocks) CASE(is_forgotten)
  CASE(waits_for_message) CASE(too_many) CASE(soils) CASE(cores)
  return MPI_Finalize();
}
