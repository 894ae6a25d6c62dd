#ifndef MOMENTS_H
#define MOMENTS_H
#include <stddef.h>

struct moments { size_t n; double sum, squares; };
extern long calls;

void observe(struct moments *, double);
void combine(struct moments *);
double deviation(const struct moments *);
#endif
