#include "moments.h"
#include <math.h>
#include <mpi.h>

long calls;

void observe(struct moments *m, double x) { calls++, m->n++, m->sum += x, m->squares += x * x; }

void combine(struct moments *m) {
  MPI_Allreduce(MPI_IN_PLACE, &m->n, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  MPI_Allreduce(MPI_IN_PLACE, &m->sum, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

double deviation(const struct moments *m) { return sqrt(m->squares / m->n - pow(m->sum / m->n, 2)); }
