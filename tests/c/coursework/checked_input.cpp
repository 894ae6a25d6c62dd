// mpicxx -O2 checked_input.cpp
// mpiexec -n 2 ./a.out 12 abc 99999999999 -4 7 3
#include <mpi.h>
#include <iostream>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

class Environment {
 public:
  Environment(int &argc, char **&argv) { MPI_Init(&argc, &argv); MPI_Comm_rank(MPI_COMM_WORLD, &rank); }
  ~Environment() { MPI_Finalize(); }
  int rank;
};

struct MpiError : std::runtime_error {
  explicit MpiError(const std::string &call) : std::runtime_error(call + " failed") {}
};
#define CHECK(call) do { if ((call) != MPI_SUCCESS) throw MpiError(std::string(#call).substr(0, 9)); } while (0)

struct Step {
  std::ostream &log;
  ~Step() { log << (std::uncaught_exceptions() ? "[unwound] " : "[done] "); }
};

int main(int argc, char **argv) try {
  Environment mpi(argc, argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  std::ostream nowhere(nullptr), &log = mpi.rank == 0 ? std::cout : nowhere;
  const std::vector<long> table{1, 10, 100, 1000, 10000, 100000, 1000000, 10000000};
  for (const std::string &arg : std::vector<std::string>(argv + 1, argv + argc)) {
    try {
      Step step{log};
      int n = std::stoi(arg);
      if (n < 0) throw n;
      long value = table.at(n), sum;
      if (n == 3) CHECK(MPI_Bcast(&value, 1, MPI_LONG, n, MPI_COMM_WORLD));
      CHECK(MPI_Allreduce(&value, &sum, 1, MPI_LONG, MPI_PROD, MPI_COMM_WORLD));
      log << sum << ' ';
    } catch (const std::invalid_argument &e) {
      log << arg << " is no number: " << e.what();
    } catch (const std::out_of_range &) {
      log << arg << " is out of range";
    } catch (const std::exception &e) {
      log << e.what();
    } catch (int negative) {
      log << negative << " is negative";
    }
    log << std::endl;
  }
  try {
    std::vector<double> huge(1UL << 50);
    log << huge.data();
  } catch (std::bad_alloc &e) {
    log << e.what() << '\n';
  }
  if (mpi.rank == 0) throw "the end";
} catch (const char *message) {
  std::cout << message << std::endl;
}
