/* One collective at several sizes, for fit.js, which pins its algorithm.
 *
 *   algorithms SECONDS_PER_SIZE COLLECTIVE BYTES...
 *
 * timing.h says what it prints. The bytes are those of one part, and what is sent was just written.
 */
#include "timing.h"
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define D MPI_DOUBLE

static int size, root, n;
static double *out, *in;

static void bcast(void) { MPI_Bcast(out, n, D, root, WORLD); }
static void gather(void) { MPI_Gather(out, n, D, in, n, D, root, WORLD); }
static void scatter(void) { MPI_Scatter(out, n, D, in, n, D, root, WORLD); }
static void allgather(void) { MPI_Allgather(out, n, D, in, n, D, WORLD); }
static void alltoall(void) { MPI_Alltoall(out, n, D, in, n, D, WORLD); }
static void reduce(void) { MPI_Reduce(out, in, n, D, MPI_SUM, root, WORLD); }
static void allreduce(void) { MPI_Allreduce(out, in, n, D, MPI_SUM, WORLD); }
static void reduce_scatter(void) { MPI_Reduce_scatter_block(out, in, n, D, MPI_SUM, WORLD); }
static void scan(void) { MPI_Scan(out, in, n, D, MPI_SUM, WORLD); }

#define CASE(name) {#name, name}
static const struct Case {
  const char *name;
  void (*step)(void);
} cases[] = {CASE(bcast),  CASE(gather),    CASE(scatter),        CASE(allgather), CASE(alltoall),
             CASE(reduce), CASE(allreduce), CASE(reduce_scatter), CASE(scan)},
  *running;

static void repeat(int steps) {
  for (int i = 0; i < steps; i++) {
    root = (root + 1) % size;
    memset(out, i % 2, n * sizeof *out);
    running->step();
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_size(WORLD, &size);
  for (size_t k = 0; argc > 2 && k < sizeof cases / sizeof *cases; k++)
    if (strcmp(argv[2], cases[k].name) == 0) running = &cases[k];
  if (!running) MPI_Abort(WORLD, 2);
  for (int i = 3; i < argc; i++) {
    n = atoi(argv[i]) / sizeof *out;
    out = calloc(n * size, sizeof *out), in = calloc(n * size, sizeof *in);
    time_case(running->name, n * sizeof *out, 1, atof(argv[1]), repeat);
    free(out), free(in);
  }
  return MPI_Finalize();
}
