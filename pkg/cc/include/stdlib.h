/* musl's stdlib.h, with what glibc's adds. */
#pragma once
#include_next <stdlib.h>

#if defined(_GNU_SOURCE) || defined(_BSD_SOURCE)
#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int (*__compar_fn_t)(const void *, const void *);

struct drand48_data {
  unsigned short __x[3];
};
int srand48_r(long seed, struct drand48_data *state);
int seed48_r(unsigned short seed[3], struct drand48_data *state);
int drand48_r(struct drand48_data *state, double *result);
int lrand48_r(struct drand48_data *state, long *result);
int mrand48_r(struct drand48_data *state, long *result);
int erand48_r(unsigned short x[3], struct drand48_data *state, double *result);

struct random_data {
  int *__history;
  int __type, __oldest;
};
int initstate_r(unsigned seed, char *buffer, size_t bytes, struct random_data *state);
int srandom_r(unsigned seed, struct random_data *state);
int random_r(struct random_data *state, int *result);

#ifdef __cplusplus
}
#endif
#endif
