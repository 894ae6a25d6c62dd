/* The calls as programs make them: counts and addresses change from call to call, and what is sent was just written.
 *
 *   varied [SECONDS_PER_CASE [CASE]]
 *
 * timing.h says what it prints. The bytes are the least of one part. A call adds up to
 * three doubles to that, and starts at one of 16 places. Each step checks the last element that it receives.
 */
#include "timing.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define D MPI_DOUBLE
enum { EXTRAS = 4, PLACES = 16, BURST = 32, LONGEST = 131072, MOST_RANKS = 64 };

static int rank, size, next, previous, root, n, counts[MOST_RANKS], displs[MOST_RANKS];
static double *sendable, *receivable, *out, *in, stamp;
static MPI_Request requests[2 * BURST];
static const char *running;

/* Rank r sends stamp + r throughout. */
static void fill(int parts) {
  double *to = out, value = stamp + rank;
  for (int i = 0, count = parts * n; i < count; i++) to[i] = value;
}

static void expect(int parts, double value) {
  if (in[parts * n - 1] == value) return;
  fprintf(stderr, "%s delivered a wrong element to rank %d\n", running, rank);
  MPI_Abort(WORLD, 1);
}

static double sum_of_first(int ranks) { return ranks * (stamp + (ranks - 1) / 2.0); }
static void complete(int count) { MPI_Waitall(count, requests, MPI_STATUSES_IGNORE); }

static void divide(void) {
  for (int r = 0; r < size; r++) counts[r] = n, displs[r] = r * n;
}

static void bcast(void) {
  if (rank == root) fill(1);
  MPI_Bcast(rank == root ? out : in, n, D, root, WORLD);
  if (rank != root) expect(1, stamp + root);
}

static void ibcast(void) {
  if (rank == root) fill(1);
  MPI_Ibcast(rank == root ? out : in, n, D, root, WORLD, requests), complete(1);
  if (rank != root) expect(1, stamp + root);
}

static void scatter(void) {
  if (rank == root) fill(size);
  MPI_Scatter(out, n, D, in, n, D, root, WORLD), expect(1, stamp + root);
}

static void scatterv(void) {
  if (rank == root) fill(size), divide();
  MPI_Scatterv(out, counts, displs, D, in, n, D, root, WORLD), expect(1, stamp + root);
}

static void gather(void) {
  fill(1), MPI_Gather(out, n, D, in, n, D, root, WORLD);
  if (rank == root) expect(size, stamp + size - 1);
}

static void gatherv(void) {
  fill(1), divide(), MPI_Gatherv(out, n, D, in, counts, displs, D, root, WORLD);
  if (rank == root) expect(size, stamp + size - 1);
}

static void reduce(void) {
  fill(1), MPI_Reduce(out, in, n, D, MPI_SUM, root, WORLD);
  if (rank == root) expect(1, sum_of_first(size));
}

static void exscan(void) {
  fill(1), MPI_Exscan(out, in, n, D, MPI_SUM, WORLD);
  if (rank > 0) expect(1, sum_of_first(rank));
}

/* A call that every rank makes alike: the parts that it sends and receives, and the last element of the result. */
#define STEP(name, sent, call, received, last) \
  static void name(void) { fill(sent), call, expect(received, last); }
#define GATHERED size, stamp + size - 1
#define SUMMED 1, sum_of_first(size)
#define DEFINE(...) STEP(__VA_ARGS__)

DEFINE(allgather, 1, MPI_Allgather(out, n, D, in, n, D, WORLD), GATHERED)
DEFINE(allgatherv, 1, (divide(), MPI_Allgatherv(out, n, D, in, counts, displs, D, WORLD)), GATHERED)
DEFINE(iallgather, 1, (MPI_Iallgather(out, n, D, in, n, D, WORLD, requests), complete(1)), GATHERED)
DEFINE(alltoall, size, MPI_Alltoall(out, n, D, in, n, D, WORLD), GATHERED)
DEFINE(alltoallv, size, (divide(), MPI_Alltoallv(out, counts, displs, D, in, counts, displs, D, WORLD)), GATHERED)
DEFINE(ialltoall, size, (MPI_Ialltoall(out, n, D, in, n, D, WORLD, requests), complete(1)), GATHERED)
DEFINE(allreduce, 1, MPI_Allreduce(out, in, n, D, MPI_SUM, WORLD), SUMMED)
DEFINE(iallreduce, 1, (MPI_Iallreduce(out, in, n, D, MPI_SUM, WORLD, requests), complete(1)), SUMMED)
DEFINE(reduce_scatter, size, (divide(), MPI_Reduce_scatter(out, in, counts, D, MPI_SUM, WORLD)), SUMMED)
DEFINE(scan, 1, MPI_Scan(out, in, n, D, MPI_SUM, WORLD), 1, sum_of_first(rank + 1))

static void halo(void) {
  fill(2);
  MPI_Irecv(in, n, D, next, 0, WORLD, requests), MPI_Irecv(in + n, n, D, previous, 1, WORLD, requests + 1);
  MPI_Isend(out, n, D, previous, 0, WORLD, requests + 2), MPI_Isend(out + n, n, D, next, 1, WORLD, requests + 3);
  complete(4), expect(2, stamp + previous);
}

static void burst(void) {
  fill(BURST);
  for (int i = 0; i < BURST; i++) MPI_Irecv(in + i * n, n, D, previous, i, WORLD, requests + i);
  for (int i = 0; i < BURST; i++) MPI_Isend(out + i * n, n, D, next, i, WORLD, requests + BURST + i);
  complete(2 * BURST), expect(BURST, stamp + previous);
}

static void probe(void) {
  MPI_Status status;
  int count;
  fill(1), MPI_Isend(out, n, D, next, 0, WORLD, requests);
  MPI_Probe(previous, MPI_ANY_TAG, WORLD, &status), MPI_Get_count(&status, D, &count);
  MPI_Recv(in, count, D, previous, status.MPI_TAG, WORLD, MPI_STATUS_IGNORE);
  complete(1), expect(1, stamp + previous);
}

#define SHORT(name) {#name, name, {1, 1024}}
#define ALL(name) {#name, name, {1, 1024, LONGEST}}

static const struct Case {
  const char *name;
  void (*step)(void);
  int doubles[4];
} cases[] = {
    ALL(bcast),        ALL(scatter),     SHORT(scatterv),  SHORT(gather),    SHORT(gatherv), SHORT(allgather),
    ALL(allgatherv),   ALL(alltoall),    SHORT(alltoallv), SHORT(reduce),    ALL(allreduce), ALL(reduce_scatter),
    SHORT(scan),       SHORT(exscan),    SHORT(ibcast),    SHORT(iallgather), SHORT(ialltoall), SHORT(iallreduce),
    ALL(halo),         SHORT(burst),     SHORT(probe),
};

static int least;
static void (*step)(void);

static void repeat(int steps) {
  static unsigned state = 1;
  for (int i = 0; i < steps; i++) {
    /* Every rank draws the same numbers. */
    state = state * 1664525 + 1013904223;
    n = least + (state >> 30) % EXTRAS;
    out = sendable + (state >> 24) % PLACES * 8, in = receivable + (state >> 16) % PLACES * 8;
    stamp += 1, root = (root + 1) % size;
    step();
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  if (size < 2 || size > MOST_RANKS) MPI_Abort(WORLD, 2);
  next = (rank + 1) % size, previous = (rank + size - 1) % size;
  double seconds = argc > 1 ? atof(argv[1]) : 0.2;
  size_t capacity = (size_t)(LONGEST + EXTRAS) * size + PLACES * 8;
  sendable = calloc(capacity, sizeof *sendable);
  receivable = calloc(capacity, sizeof *receivable);

  for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
    running = cases[k].name;
    if (argc > 2 && strcmp(argv[2], running) != 0) continue;
    step = cases[k].step;
    for (const int *doubles = cases[k].doubles; (least = *doubles) != 0; doubles++)
      time_case(running, least * 8, 1, seconds, repeat);
  }
  free(sendable), free(receivable);
  MPI_Finalize();
}
