/* rand, random and their kin with glibc's sequences, so that seeded programs print what they do on Linux. */
#include "runtime.h"
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Additive lagged Fibonacci generators: x[i] = x[i - length] + x[i - lag]. The size of the state picks one.
 * With the least there is no history, and the generator is a linear congruential one. */
static const struct {
  int bytes, length, lag;
} TYPES[] = {{8, 0, 0}, {32, 7, 3}, {64, 15, 1}, {128, 31, 3}, {256, 63, 1}};
enum { TYPE_COUNT = sizeof TYPES / sizeof *TYPES };

static inline int32_t step(struct random_data *state) {
  uint32_t *history = (uint32_t *)state->__history;
  int length = TYPES[state->__type].length, oldest = state->__oldest, ahead = oldest + TYPES[state->__type].lag;
  if (length == 0) return *history = (*history * 1103515245 + 12345) & INT32_MAX;
  state->__oldest = oldest + 1 < length ? oldest + 1 : 0;
  return (history[ahead < length ? ahead : ahead - length] += history[oldest]) >> 1;
}

WEAK int random_r(struct random_data *state, int *result) { return *result = step(state), 0; }

/* The history starts as a run of the Park-Miller generator. */
WEAK int srandom_r(unsigned seed, struct random_data *state) {
  int length = TYPES[state->__type].length;
  int64_t word = *state->__history = seed ?: 1;
  for (int i = 1; i < length; i++) {
    word = word * 16807 % INT32_MAX;
    state->__history[i] = word += word < 0 ? INT32_MAX : 0;
  }
  state->__oldest = 0;
  for (int i = 0; i < 10 * length; i++) step(state);
  return 0;
}

/* The buffer's first word is for `setstate`. */
WEAK int initstate_r(unsigned seed, char *buffer, size_t bytes, struct random_data *state) {
  int type = TYPE_COUNT - 1;
  while (type >= 0 && bytes < TYPES[type].bytes) type--;
  if (type < 0) return errno = EINVAL, -1;
  *state = (struct random_data){(int *)buffer + 1, type};
  return srandom_r(seed, state);
}

static struct random_data shared;

static inline struct random_data *seeded(void) {
  static int buffer[32];
  if (!shared.__history) initstate_r(1, (char *)buffer, sizeof buffer, &shared);
  return &shared;
}

/* Notes the generator's place in its buffer, and returns that. */
static char *put_aside(void) {
  int *buffer = seeded()->__history - 1;
  *buffer = shared.__oldest * TYPE_COUNT + shared.__type;
  return (char *)buffer;
}

WEAK char *initstate(unsigned seed, char *buffer, size_t bytes) {
  char *old = put_aside();
  return initstate_r(seed, buffer, bytes, &shared) ? NULL : (put_aside(), old);
}

WEAK char *setstate(char *buffer) {
  char *old = put_aside();
  unsigned place = *(unsigned *)buffer;
  shared = (struct random_data){(int *)buffer + 1, place % TYPE_COUNT, place / TYPE_COUNT};
  return old;
}

WEAK void srand(unsigned seed) { srandom_r(seed, seeded()); }
WEAK void srandom(unsigned seed) { srandom_r(seed, seeded()); }
WEAK int rand(void) { return step(seeded()); }
WEAK long random(void) { return step(seeded()); }

/* Three steps of a linear congruential generator give 11, 10 and 10 bits. */
WEAK int rand_r(unsigned *state) {
  int result = 0;
  for (int i = 0; i < 3; i++) {
    *state = *state * 1103515245 + 12345;
    result = result << 10 | (*state >> 16 & (i == 0 ? 2047 : 1023));
  }
  return result;
}

WEAK int seed48_r(unsigned short seed[3], struct drand48_data *state) { return memcpy(state->__x, seed, sizeof state->__x), 0; }
WEAK int srand48_r(long seed, struct drand48_data *state) { return seed48_r((unsigned short[]){0x330e, seed, seed >> 16}, state); }
WEAK int erand48_r(unsigned short x[3], struct drand48_data *state, double *result) { return *result = erand48(x), 0; }
WEAK int drand48_r(struct drand48_data *state, double *result) { return *result = erand48(state->__x), 0; }
WEAK int lrand48_r(struct drand48_data *state, long *result) { return *result = nrand48(state->__x), 0; }
WEAK int mrand48_r(struct drand48_data *state, long *result) { return *result = jrand48(state->__x), 0; }
