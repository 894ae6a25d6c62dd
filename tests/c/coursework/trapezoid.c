// mpicc -g -Wall trapezoid.c -lm
// mpiexec -n 2 ./a.out < data/interval.txt
#include <math.h>
#include <stdio.h>
#include <mpi.h>

double f(double x) { return exp(-x * x) * cos(3 * x) + sqrt(x); }

/* One message carries three separate variables. */
void Get_input(int my_rank, double* a_p, double* b_p, int* n_p) {
   int lengths[3] = {1, 1, 1};
   MPI_Datatype types[3] = {MPI_DOUBLE, MPI_DOUBLE, MPI_INT}, input_t;
   MPI_Aint a_addr, b_addr, n_addr, displs[3] = {0};
   MPI_Get_address(a_p, &a_addr);
   MPI_Get_address(b_p, &b_addr);
   MPI_Get_address(n_p, &n_addr);
   displs[1] = b_addr - a_addr;
   displs[2] = n_addr - a_addr;
   MPI_Type_create_struct(3, lengths, displs, types, &input_t);
   MPI_Type_commit(&input_t);
   if (my_rank == 0) {
      printf("Enter a, b, and n: ");
      fflush(stdout);
      scanf("%lf %lf %d", a_p, b_p, n_p);
   }
   MPI_Bcast(a_p, 1, input_t, 0, MPI_COMM_WORLD);
   MPI_Type_free(&input_t);
}

int main(void) {
   int my_rank, comm_sz, n;
   double a, b, total;
   MPI_Init(NULL, NULL);
   MPI_Comm_rank(MPI_COMM_WORLD, &my_rank);
   MPI_Comm_size(MPI_COMM_WORLD, &comm_sz);
   Get_input(my_rank, &a, &b, &n);

   double h = (b-a)/n, left = a + my_rank*(n/comm_sz)*h, right = left + (n/comm_sz)*h;
   double estimate = (f(left) + f(right))/2.0;
   for (int i = 1; i < n/comm_sz; i++) estimate += f(left + i*h);
   estimate *= h;
   MPI_Reduce(&estimate, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
   if (my_rank == 0) printf("With n = %d, the integral from %f to %f = %.12e\n", n, a, b, total);
   MPI_Finalize();
   return 0;
}
