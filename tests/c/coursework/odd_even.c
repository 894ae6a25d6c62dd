// mpicc -g -Wall odd_even.c
// mpiexec -n 3 ./a.out 24
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <mpi.h>

int Compare(const void* a, const void* b) { return *(int*)a - *(int*)b; }

void Print(const char* title, int keys[], int local_n, int rank, int p) {
   int* all = NULL;
   if (rank == 0) all = (int*) malloc(p*local_n*sizeof(int));
   MPI_Gather(keys, local_n, MPI_INT, all, local_n, MPI_INT, 0, MPI_COMM_WORLD);
   if (rank != 0) return;
   printf("%-8s", title);
   for (int i = 0; i < p*local_n; i++) printf(" %02d", all[i]);
   putchar('\n');
   free(all);
}

int main(int argc, char* argv[]) {
   int rank, p;
   MPI_Init(&argc, &argv);
   MPI_Comm_rank(MPI_COMM_WORLD, &rank);
   MPI_Comm_size(MPI_COMM_WORLD, &p);
   int n = strtol(argv[1], NULL, 10) / p, *keys = malloc(2*n*sizeof(int));
   unsigned seed = rank + 1;
   for (int i = 0; i < n; i++) keys[i] = rand_r(&seed) % 100;
   Print("before", keys, n, rank, p);
   qsort(keys, n, sizeof(int), Compare);
   for (int phase = 0; phase < p; phase++) {
      int partner = (phase + rank) % 2 ? rank - 1 : rank + 1;
      if (partner < 0 || partner == p) continue;
      MPI_Sendrecv(keys, n, MPI_INT, partner, 0, keys + n, n, MPI_INT, partner, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      qsort(keys, 2*n, sizeof(int), Compare);
      if (rank > partner) memmove(keys, keys + n, n*sizeof(int));
   }
   Print("after", keys, n, rank, p);
   free(keys);
   MPI_Finalize();
   return 0;
}
