// mpicc -g -Wall greetings.c
// mpiexec -n 3 ./a.out
#include <stdio.h>
#include <string.h>
#include <mpi.h>

const int MAX_STRING = 100;

int main(void) {
   char greeting[MAX_STRING];
   int comm_sz, my_rank;

   MPI_Init(NULL, NULL);
   MPI_Comm_size(MPI_COMM_WORLD, &comm_sz);
   MPI_Comm_rank(MPI_COMM_WORLD, &my_rank);

   if (my_rank != 0) {
      sprintf(greeting, "Process %d of %d reports for duty", my_rank, comm_sz);
      MPI_Send(greeting, strlen(greeting)+1, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
   } else {
      printf("sizes: int %lu, long %lu, size_t %zu, pointer %d, MPI_Aint %ld\n",
             sizeof(int), sizeof(long), sizeof(size_t), sizeof(char*), sizeof(MPI_Aint));
      for (int q = 1; q < comm_sz; q++) {
         MPI_Status status;
         int length;
         MPI_Recv(greeting, MAX_STRING, MPI_CHAR, q, 0, MPI_COMM_WORLD, &status);
         MPI_Get_count(&status, MPI_CHAR, &length);
         printf("%s (%d chars, strlen %d, from %d)\n", greeting, length, strlen(greeting), status.MPI_SOURCE);
      }
   }
   MPI_Finalize();
   return 0;
}
