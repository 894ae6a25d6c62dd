// mpicxx -O2 checkout.cpp
// mpiexec -n 3 ./a.out
// Each rank simulates a day at a shop's till, with its own kind of customer.
#include <mpi.h>
#include <iostream>
#include <memory>
#include <random>
#include <typeinfo>
#include <vector>

std::mt19937 engine;

struct Customer {
  virtual ~Customer() = default;
  virtual double serviceTime() = 0;
};
struct Hurried : Customer {
  std::poisson_distribution<int> items{3.5};
  double serviceTime() override { return 0.1 * items(engine); }
};
struct Weekly : Customer {
  std::binomial_distribution<> items{100, 0.35};
  std::bernoulli_distribution paysCash{0.3};
  double serviceTime() override {
    double scanning = 0.05 * items(engine);
    return scanning + paysCash(engine);
  }
};
struct Chatty final : Customer {
  std::gamma_distribution<> talk{2.0, 0.5};
  std::discrete_distribution<> topics{5, 3, 1};
  double serviceTime() override {
    int more = topics(engine);
    return talk(engine) * (1 + more);
  }
};

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  engine.seed(rank * 1000 + 1);
  std::unique_ptr<Customer> kinds[] = {std::make_unique<Hurried>(), std::make_unique<Weekly>(), std::make_unique<Chatty>()};
  std::exponential_distribution<double> gap(0.4);
  double now = 0, freeAt = 0, waited = 0;
  for (int i = 0; i < 500; i++) {
    now += gap(engine);
    waited += std::max(freeAt - now, 0.) / 500;
    freeAt = std::max(freeAt, now) + kinds[rank % 3]->serviceTime();
  }
  double *waits = rank == 0 ? new double[size] : nullptr;
  MPI_Gather(&waited, 1, MPI_DOUBLE, waits, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  for (int i = 0; waits && i < size; i++) {
    Customer &kind = *kinds[i % 3];
    std::cout << typeid(kind).name() << (dynamic_cast<Chatty *>(&kind) ? " (talks)" : "") << " waits " << waits[i] << " min\n";
  }
  delete[] waits;
  MPI_Finalize();
}
