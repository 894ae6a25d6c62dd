/* A team's list of workshares. The first member to reach a loop adds its workshare, and the last to reach the next
 * loop frees it. */
#include "loops.h"
#include <stdlib.h>

void __omp_next_workshare(struct member *me, size_t posted_words) {
  struct workshare *last = me->workshare;
  struct workshare *_Atomic *link = last ? &last->next : &me->team->workshares;
  if (!*link) {
    struct workshare *fresh = __omp_allocate(sizeof *fresh + posted_words * sizeof *fresh->posted);
    if (!atomic_compare_exchange_strong(link, &(struct workshare *){NULL}, fresh)) free(fresh);
  }
  me->workshare = *link;
  if (last && ++last->passed == me->team->size) {
    me->team->workshares = me->workshare;
    free(last);
  }
}

void __omp_free_workshares(struct team *team) {
  for (struct workshare *first; (first = team->workshares); free(first)) team->workshares = first->next;
}
