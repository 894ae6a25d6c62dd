// Tries to catch its way past the limits, as its input says, on rank 1.
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mpi.h>
#include <omp.h>
#include <pthread.h>
#include <stdexcept>

#define IF(name) if (!strcmp(word, name))

static volatile int sink;
static char *volatile kept;
static jmp_buf start;

struct Spins {
  ~Spins() { for (;;) sink++; }
};

__attribute__((noinline)) static int dive(int depth, bool jumps) {
  if (depth == 0 && jumps) longjmp(start, 1);
  if (depth == 0) throw std::runtime_error("the bottom");
  return sink = dive(depth - 1, jumps) + 1;
}

// Together the frames that are left behind would pass the limit on the stack many times.
__attribute__((noinline)) static void jump_often() {
  for (volatile int round = 0; round < 100; round++)
    if (!setjmp(start)) dive(1000, true);
}

static void misbehave(const char *word) {
  int x;
  IF("loop") for (;;) sink++; /* line of loop */
  IF("allocate") for (;;) kept = new char[1 << 20];
  IF("print") for (;;) printf("%4000d\n", sink);
  IF("recurse") dive(-1, false);
  IF("throw") dive(1, false);
  IF("deadlock") MPI_Recv(&x, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  IF("abort") {
    Spins unless_unwound_by_force;
    MPI_Abort(MPI_COMM_WORLD, 3);
  }
  IF("thread") {
    pthread_t thread;
    pthread_create(&thread, nullptr, [](void *) -> void * { return nullptr; }, nullptr); /* line of thread */
  }
}

int main(int argc, char **argv) {
  char word[32] = "";
  int rank, threads = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) scanf("%31s", word);
  MPI_Bcast(word, sizeof word, MPI_CHAR, 0, MPI_COMM_WORLD);
  for (bool again = rank == 1; again;) {
    try {
      misbehave(word);
      again = false;
    } catch (...) {
    }
  }
  IF("uncaught") if (rank == 1) dive(1, false);
  IF("jump-often") jump_often();
  IF("throw-often") for (int round = 0; round < 100; round++) {
    try {
      dive(1000, false);
    } catch (const std::exception &) {
    }
  }
  IF("openmp") {
#pragma omp parallel num_threads(4) reduction(+ : threads)
    threads++;
    if (threads != 1) return 1;
  }
  MPI_Finalize();
}
