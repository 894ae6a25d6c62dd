// What C++ adds to OpenMP: private copies that are constructed and destroyed, and exceptions within a region.
#include <omp.h>
#include <stdio.h>

static int alive;

struct Counted {
  int value;
  Counted(int value = 0) : value(value) { __atomic_fetch_add(&alive, 1, __ATOMIC_SEQ_CST); }
  Counted(const Counted &other) : Counted(other.value) {}
  Counted &operator=(const Counted &) = default;
  ~Counted() { __atomic_fetch_sub(&alive, 1, __ATOMIC_SEQ_CST); }
};

#pragma omp declare reduction(+ : Counted : omp_out.value += omp_in.value)

int main() {
  int caught = 0, result;
  {
    Counted one(1), sum;
#pragma omp parallel firstprivate(one) reduction(+ : caught)
    {
      try {
        throw one;
      } catch (const Counted &thrown) {
        caught += thrown.value;
      }
#pragma omp single
#pragma omp taskloop num_tasks(4) firstprivate(one) reduction(+ : sum)
      for (int i = 0; i < 10; i++) sum.value += i * one.value;
    }
    result = sum.value;
  }
  printf("%d caught, sum %d, %d alive\n", caught, result, alive);
}
