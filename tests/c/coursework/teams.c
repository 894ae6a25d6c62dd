// mpicc teams.c
// mpiexec -n 4 ./a.out | sort
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int world_rank, row_rank, chosen_rank = -1, sum, prefix = 0, result, class, length;
  MPI_Comm row, chosen;
  MPI_Group everyone, some;
  char name[MPI_MAX_OBJECT_NAME];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
  MPI_Comm_split(MPI_COMM_WORLD, world_rank / 2, -world_rank, &row);
  MPI_Comm_set_name(row, world_rank / 2 ? "second row" : "first row");
  MPI_Comm_get_name(row, name, &length);
  MPI_Comm_rank(row, &row_rank);
  MPI_Allreduce(&world_rank, &sum, 1, MPI_INT, MPI_SUM, row);
  MPI_Comm_group(MPI_COMM_WORLD, &everyone);
  MPI_Group_incl(everyone, 3, (int[]){3, 0, 2}, &some);
  MPI_Comm_create(MPI_COMM_WORLD, some, &chosen);
  if (chosen != MPI_COMM_NULL) {
    MPI_Comm_rank(chosen, &chosen_rank);
    MPI_Scan(&world_rank, &prefix, 1, MPI_INT, MPI_SUM, chosen);
    MPI_Comm_free(&chosen);
  }
  MPI_Comm_set_errhandler(row, MPI_ERRORS_RETURN);
  result = MPI_Send(&sum, 1, MPI_INT, 7, 0, row);
  MPI_Error_class(result, &class);
  printf("world %d is %d in the %s (sum %d), chosen %d (prefix %d); a bad rank is %s\n", world_rank, row_rank, name, sum,
         chosen_rank, prefix, class == MPI_ERR_RANK ? "refused" : "accepted");
  MPI_Group_free(&some);
  MPI_Group_free(&everyone);
  MPI_Comm_free(&row);
  MPI_Finalize();
}
