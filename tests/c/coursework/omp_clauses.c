// gcc -fopenmp omp_clauses.c
// OMP_NUM_THREADS=4 OMP_SCHEDULE=static,2 ./a.out
/* A tour of the clauses, with no MPI. */
#include <omp.h>
#include <stdio.h>

int counter = 10;
#pragma omp threadprivate(counter)

int main() {
  int owner[14], seen[4], a = 0, b = 0, base = 5, ticket = 0, tickets = 0, inner = 0;
  printf("outside: thread %d of %d, in parallel %d\n", omp_get_thread_num(), omp_get_num_threads(), omp_in_parallel());
  omp_set_dynamic(0);
#pragma omp parallel for schedule(runtime)
  for (int i = 0; i < 14; i++) owner[i] = omp_get_thread_num();
  for (int i = 0; i < 14; i++) printf("%d ", owner[i]);
#pragma omp parallel for
  for (int i = 0; i < 14; i++) owner[i] = omp_get_thread_num();
  for (int i = 0; i < 14; i++) printf("%d ", owner[i]);
#pragma omp parallel for ordered schedule(guided)
  for (int i = 10; i > 0; i -= 2) {
#pragma omp ordered
    printf("<%d>", i * i);
  }
#pragma omp parallel copyin(counter) firstprivate(base)
  {
    int shared_out, mine;
#pragma omp single copyprivate(shared_out)
    shared_out = 100;
    counter += shared_out + (base += omp_get_thread_num());
#pragma omp atomic capture
    mine = ticket++;
#pragma omp critical
    tickets |= 1 << mine;
  }
#pragma omp parallel
  seen[omp_get_thread_num()] = counter;
#pragma omp parallel sections num_threads(2)
  {
#pragma omp section
    a = 1;
#pragma omp section
    b = 2;
  }
  omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2) reduction(+ : inner)
#pragma omp parallel num_threads(2) reduction(+ : inner)
  inner += omp_get_level();
  printf("\n%d %d %d %d, base %d, tickets %#x, sections %d %d, nested %d\n", seen[0], seen[1], seen[2], seen[3], base, tickets, a, b, inner);
}
