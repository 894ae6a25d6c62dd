/* Breadth-first search, level by level. Vertex v belongs to rank v % size, and its edges follow from its number.
 *
 *   bfs [VERTICES [SEARCHES]]
 *
 * Prints "bfs bytes microseconds": the size of all levels, and the time of one search. It must reach every vertex once.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEGREE = 6 };

static int rank, size, own, vertices;

/* The first edges make a ring, so the graph is connected. */
static int neighbour(int vertex, int edge) {
  return edge == 0 ? (vertex + 1) % vertices : (vertex * 2654435761u + edge * 40503u) / 8 % vertices;
}

/* Gives how many vertices the ranks have reached. */
static int search(int source, int *levels, int *outgoing, int *incoming) {
  int sent[size], sent_at[size], received[size], received_at[size], reached = 0, arrivals = 0;
  for (int i = 0; i < own; i++) levels[i] = -1;
  if (source % size == rank) incoming[arrivals++] = source;
  for (int level = 0;; level++) {
    int found = 0, all_found;
    for (int r = 0; r < size; r++) sent[r] = 0, sent_at[r] = r * own * DEGREE;
    for (int i = 0; i < arrivals; i++) {
      if (levels[incoming[i] / size] >= 0) continue;
      levels[incoming[i] / size] = level, found++;
      for (int edge = 0; edge < DEGREE; edge++) {
        int next = neighbour(incoming[i], edge), owner = next % size;
        outgoing[sent_at[owner] + sent[owner]++] = next;
      }
    }
    MPI_Allreduce(&found, &all_found, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (all_found == 0) return reached;
    reached += all_found, arrivals = 0;
    MPI_Alltoall(sent, 1, MPI_INT, received, 1, MPI_INT, MPI_COMM_WORLD);
    for (int r = 0; r < size; r++) received_at[r] = arrivals, arrivals += received[r];
    MPI_Alltoallv(outgoing, sent, sent_at, MPI_INT, incoming, received, received_at, MPI_INT, MPI_COMM_WORLD);
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  own = (argc > 1 ? atoi(argv[1]) : 200000) / size, vertices = own * size;
  int searches = argc > 2 ? atoi(argv[2]) : 100, *levels = malloc(own * sizeof *levels);
  int *outgoing = malloc(vertices * DEGREE * sizeof *outgoing), *incoming = malloc(vertices * DEGREE * sizeof *incoming);

  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime();
  for (int i = 0; i < searches; i++) {
    if (search(i % vertices, levels, outgoing, incoming) == vertices) continue;
    fprintf(stderr, "bfs has not reached every vertex once\n");
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  double elapsed = MPI_Wtime() - start;
  if (rank == 0) printf("bfs %zu %.3f\n", vertices * sizeof *levels, elapsed / searches * 1e6);
  free(levels), free(outgoing), free(incoming);
  return MPI_Finalize();
}
