/* Static schedules, which also serve sections and distribute. A thread works out its iterations alone. */
#include "loops.h"

struct assignment {
  struct range first_chunk;
  /* From one of the thread's chunks to its next. If there is none, to the loop's end, which cannot overflow. */
  uint64_t stride;
  bool has_last;
};

static struct assignment assign(int schedule, uint64_t count, int64_t requested_chunk) {
  struct member *me = self();
  struct team *initial = me->team->initial;
  bool across_teams = schedule == DISTRIBUTE || schedule == DISTRIBUTE_CHUNKED;
  uint64_t parts = across_teams ? initial->team_count : me->team->size;
  uint64_t index = across_teams ? initial->team_number : me->number;
  if (schedule == STATIC || schedule == DISTRIBUTE || requested_chunk < 1) {
    struct range part = even_part(count, parts, index);
    return (struct assignment){part, count - part.start, part.start < count && part.end == count};
  }
  uint64_t chunk = requested_chunk, chunks = CEILING(count, chunk);
  if (index >= chunks) return (struct assignment){{count, count}, 0, false};
  uint64_t start = index * chunk, stride = index + parts < chunks ? parts * chunk : count - start;
  return (struct assignment){{start, start + MIN(chunk, count - start)}, stride, (chunks - 1) % parts == index};
}

#define STATIC_INIT(suffix, type, signed_type)                                                                         \
  void __kmpc_for_static_init_##suffix(CALLER, int32_t schedule, int32_t *has_last, type *first, type *last,           \
                                       signed_type *stride, signed_type step, signed_type chunk) {                     \
    struct assignment mine = assign(schedule & SCHEDULE_MASK, TRIP_COUNT(*first, *last), chunk);                       \
    *last = *first + mine.first_chunk.end - 1;                                                                         \
    *first += mine.first_chunk.start;                                                                                  \
    *stride = mine.stride;                                                                                             \
    *has_last = mine.has_last;                                                                                         \
  }

FOR_EACH_LOOP_TYPE(STATIC_INIT)

void __kmpc_for_static_fini(CALLER) {}
