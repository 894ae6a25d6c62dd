/* Loops in which a thread asks for one chunk after another: dynamic, guided, runtime and auto schedules, and any
 * schedule with `ordered`. */
#include "loops.h"

static void begin_loop(int schedule, uint64_t base, uint64_t count, int64_t chunk) {
  struct member *me = self();
  struct loop *loop = &me->loop;
  /* With `ordered(n)`, doacross.c has done so. */
  if (!loop->extents) __omp_next_workshare(me, 0);
  loop->ordered = schedule >= ORDERED_STATIC_CHUNKED;
  if (loop->ordered) schedule -= ORDERED_STATIC_CHUNKED - STATIC_CHUNKED;
  loop->schedule = schedule == DYNAMIC ? omp_sched_dynamic : schedule == GUIDED ? omp_sched_guided : omp_sched_static;
  if (schedule == RUNTIME) {
    loop->schedule = me->task->controls.schedule & ~omp_sched_monotonic;
    chunk = me->task->controls.chunk;
  }
  if (schedule == STATIC || schedule == AUTO || loop->schedule == omp_sched_auto) {
    loop->schedule = omp_sched_static;
    chunk = 0;
  }
  loop->chunk = MIN((uint64_t)MAX(chunk, loop->schedule != omp_sched_static), count);
  loop->base = base;
  loop->count = count;
  loop->chunks_taken = 0;
  loop->holds_turn = false;
}

static struct range chunk_from(const struct loop *loop, uint64_t start, uint64_t length) {
  return start < loop->count ? (struct range){start, start + MIN(length, loop->count - start)} : (struct range){0};
}

/* An empty range if none is left. */
static struct range take_chunk(struct member *me) {
  struct loop *loop = &me->loop;
  uint64_t threads = me->team->size;
  if (loop->schedule == omp_sched_static) {
    uint64_t round = loop->chunks_taken++;
    if (loop->chunk) return chunk_from(loop, (round * threads + me->number) * loop->chunk, loop->chunk);
    return round == 0 ? even_part(loop->count, threads, me->number) : (struct range){0};
  }
  _Atomic uint64_t *untaken = &me->workshare->untaken;
  if (loop->schedule == omp_sched_dynamic) return chunk_from(loop, atomic_fetch_add(untaken, loop->chunk), loop->chunk);
  for (uint64_t start = *untaken;;) {
    struct range chunk = chunk_from(loop, start, MAX(CEILING(loop->count - start, threads), loop->chunk));
    if (chunk.start == chunk.end || atomic_compare_exchange_weak(untaken, &start, chunk.end)) return chunk;
  }
}

/* Chunks take turns at their ordered regions. Those within a chunk are in order anyway. */
static void wait_for_turn(struct member *me) {
  WAIT_UNTIL(&me->workshare->signal, me->spins, me->workshare->turn == me->loop.start);
}

static void pass_turn(struct member *me) {
  me->loop.holds_turn = false;
  me->workshare->turn = me->loop.end;
  notify(&me->workshare->signal);
}

static bool next_chunk(struct member *me) {
  struct loop *loop = &me->loop;
  if (loop->holds_turn) {
    wait_for_turn(me);
    pass_turn(me);
  }
  struct range chunk = take_chunk(me);
  loop->iteration = loop->start = chunk.start;
  loop->end = chunk.end;
  loop->holds_turn = loop->ordered && chunk.start < chunk.end;
  return chunk.start < chunk.end;
}

void __kmpc_ordered(CALLER) {
  struct member *me = self();
  if (me->loop.holds_turn) wait_for_turn(me);
}

void __kmpc_end_ordered(CALLER) {
  struct member *me = self();
  if (me->loop.holds_turn && me->loop.iteration + 1 == me->loop.end) pass_turn(me);
}

/* Clang calls `fini` after each iteration of an ordered loop. */
#define DISPATCH(suffix, type, signed_type)                                                                            \
  void __kmpc_dispatch_init_##suffix(CALLER, int32_t schedule, type first, type last, signed_type step,                \
                                     signed_type chunk) {                                                              \
    begin_loop(schedule & SCHEDULE_MASK, first, TRIP_COUNT(first, last), chunk);                                       \
  }                                                                                                                    \
  int32_t __kmpc_dispatch_next_##suffix(CALLER, int32_t *has_last, type *first, type *last, signed_type *step) {       \
    struct member *me = self();                                                                                        \
    if (!next_chunk(me)) return false;                                                                                 \
    *first = me->loop.base + me->loop.start;                                                                           \
    *last = me->loop.base + me->loop.end - 1;                                                                          \
    *step = 1;                                                                                                         \
    *has_last = me->loop.end == me->loop.count;                                                                        \
    return true;                                                                                                       \
  }                                                                                                                    \
  void __kmpc_dispatch_fini_##suffix(CALLER) { self()->loop.iteration++; }

FOR_EACH_LOOP_TYPE(DISPATCH)

void __kmpc_dispatch_deinit(CALLER) {}
