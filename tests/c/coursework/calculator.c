// mpicc calculator.c
// mpiexec -n 2 ./a.out '2*(3+4)' '65536*65536*3' '1/(2-2)' '(1+' '100/7-1'
/* The ranks share out the expressions. A parser that meets an error jumps back. */
#include <mpi.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf failed;
static char *at;
static long sum(void);

static long factor(void) {
  char *start = at;
  long value = *at == '(' ? (at++, sum()) : strtol(at, &at, 10);
  if (at == start || (*start == '(' && *at++ != ')')) longjmp(failed, 1);
  return value;
}

static long product(void) {
  long value = factor();
  while (*at == '*' || *at == '/') {
    char op = *at++;
    long by = factor();
    if (op == '/' && by == 0) longjmp(failed, 2);
    value = op == '*' ? value * by : value / by;
  }
  return value;
}

static long sum(void) {
  long value = product();
  while (*at == '+' || *at == '-') value += *at++ == '+' ? product() : -product();
  return value;
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  for (int i = 1; i < argc; i++) {
    char answer[40];
    at = argv[i];
    if (i % size == rank) switch (setjmp(failed)) {
      case 0: snprintf(answer, sizeof answer, "%ld", sum()); break;
      case 1: sprintf(answer, "syntax error at %td", at - argv[i]); break;
      default: sprintf(answer, "division by zero");
    }
    MPI_Bcast(answer, sizeof answer, MPI_CHAR, i % size, MPI_COMM_WORLD);
    if (rank == 0) printf("%s = %s\n", argv[i], answer);
  }
  MPI_Finalize();
}
