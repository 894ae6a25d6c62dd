// mpicc -O2 sieve.c -lm
// mpiexec -n 2 ./a.out 5000000000 5000100000
/* Counts the primes of a range beyond 32 bits, with one bit for each number. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#define BLOCK_LOW(id,p,n) ((id)*(n)/(p))
#define BITS (8 * sizeof(unsigned long))

int main (int argc, char *argv[])
{
   int id, p;
   long from, to, count = 0, global_count, largest = 0;
   MPI_Init (&argc, &argv);
   MPI_Barrier(MPI_COMM_WORLD);
   double elapsed = -MPI_Wtime();
   MPI_Comm_rank (MPI_COMM_WORLD, &id);
   MPI_Comm_size (MPI_COMM_WORLD, &p);
   sscanf(argv[1], "%ld", &from);
   sscanf(argv[2], "%ld", &to);
   long low = from + BLOCK_LOW(id,p,to-from), size = from + BLOCK_LOW(id+1,p,to-from) - low;
   unsigned long *marked = calloc (size / BITS + 1, sizeof(long));
   for (long d = 2; d <= (long) sqrt((double) to); d++)
      for (long i = (d - low % d) % d; i < size; i += d) marked[i / BITS] |= 1UL << (i % BITS);
   for (long w = 0; w <= size / BITS; w++) count += __builtin_popcountl(marked[w]);
   count = size - count;
   for (long i = 0; i < size; i++) if (!(marked[i >> 6] >> (i & 63) & 1)) largest = low + i;
   MPI_Reduce (&count, &global_count, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
   MPI_Reduce (id ? &largest : MPI_IN_PLACE, &largest, 1, MPI_LONG, MPI_MAX, 0, MPI_COMM_WORLD);
   elapsed += MPI_Wtime();
   if (!id) {
      printf ("%ld primes in [%ld, %ld), the largest %ld\n", global_count, from, to, largest);
      fprintf (stderr, "SIEVE (%d) %10.6f\n", p, elapsed);
   }
   MPI_Finalize ();
   return 0;
}
