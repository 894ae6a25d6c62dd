// mpicc -O2 nbody.c -lm
// mpiexec -n 2 ./a.out
#include <math.h>
#include <mpi.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { char name[5]; long id; double pos[3], vel[3]; float mass; } Body;
enum { N = 12, STEPS = 10 };

int main(int argc, char **argv) {
  int rank, size, bytes;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int lengths[] = {5, 1, 6, 1};
  MPI_Aint offsets[] = {offsetof(Body, name), offsetof(Body, id), offsetof(Body, pos), offsetof(Body, mass)}, lb, extent;
  MPI_Datatype types[] = {MPI_CHAR, MPI_LONG, MPI_DOUBLE, MPI_FLOAT}, MPI_BODY;
  MPI_Type_create_struct(4, lengths, offsets, types, &MPI_BODY);
  MPI_Type_commit(&MPI_BODY);
  MPI_Type_size(MPI_BODY, &bytes);
  MPI_Type_get_extent(MPI_BODY, &lb, &extent);

  Body *b = calloc(N, sizeof(Body));
  if (rank == 0) {
    printf("sizeof %zu, size %d, lb %ld, extent %ld, id at %ld\n", sizeof(Body), bytes, lb, extent, offsets[1]);
    srand48(2024);
    for (int i = 0; i < N; i++) {
      snprintf(b[i].name, sizeof b[i].name, "b%02d", i);
      b[i].id = lrand48() << 8;
      b[i].mass = 1 + drand48();
      for (int d = 0; d < 3; d++) b[i].pos[d] = drand48() * 10 - 5;
    }
  }
  MPI_Bcast(b, N, MPI_BODY, 0, MPI_COMM_WORLD);
  int n = N / size;
  for (int step = 0; step < STEPS; step++) {
    for (Body *p = b + rank * n; p < b + (rank + 1) * n; p++)
      for (Body *q = b; q < b + N; q++) {
        double r2 = 1e-2;
        for (int d = 0; d < 3; d++) r2 += pow(q->pos[d] - p->pos[d], 2);
        for (int d = 0; d < 3; d++) p->vel[d] += 0.05 * q->mass * (q->pos[d] - p->pos[d]) / pow(r2, 1.5);
      }
    for (int i = rank * n; i < (rank + 1) * n; i++) for (int d = 0; d < 3; d++) b[i].pos[d] += 0.05 * b[i].vel[d];
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, b, n, MPI_BODY, MPI_COMM_WORLD);
  }
  for (int i = 0; !rank && i < N; i++) printf("%s %13ld % .9f % .9f %+.9f\n", b[i].name, b[i].id, b[i].pos[0], b[i].pos[1], b[i].pos[2]);
  MPI_Type_free(&MPI_BODY);
  MPI_Finalize();
}
