// mpicxx -O2 -std=c++17 salesman.cpp
// mpiexec -n 2 ./a.out
// Simulated annealing on islands, which pass on their best tour.
#include <mpi.h>
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <random>
#include <vector>

using Tour = std::vector<int>;
std::vector<std::pair<double, double>> cities(15);

double length(const Tour &t) {
  double sum = 0;
  for (size_t i = 0; i < t.size(); ++i) {
    auto a = cities[t[i]], b = cities[t[(i + 1) % t.size()]];
    sum += std::hypot(a.first - b.first, a.second - b.second);
  }
  return sum;
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  std::default_random_engine map_maker;
  std::uniform_real_distribution<double> unit(0.0, 1.0);
  for (auto &city : cities) city.first = 100 * unit(map_maker), city.second = 100 * unit(map_maker);
  std::seed_seq seeds{2024, rank};
  std::mt19937 rng(seeds);
  std::uniform_int_distribution<std::size_t> place(0, cities.size());
  Tour tour(cities.size());
  std::iota(tour.begin(), tour.end(), 0);
  std::shuffle(tour.begin(), tour.end(), rng);
  for (double heat = 40; heat > 1; heat /= 2) {
    for (int step = 0; step < 200; ++step) {
      auto [i, j] = std::minmax({place(rng), place(rng)});
      Tour next = tour;
      std::reverse(next.begin() + i, next.begin() + j);
      if (unit(rng) < std::exp((length(tour) - length(next)) / heat)) tour = std::move(next);
    }
    struct { double length; int rank; } best{length(tour), rank};
    MPI_Allreduce(MPI_IN_PLACE, &best, 1, MPI_DOUBLE_INT, MPI_MINLOC, MPI_COMM_WORLD);
    MPI_Bcast(tour.data(), tour.size(), MPI_INT, best.rank, MPI_COMM_WORLD);
    if (rank != 0) continue;
    std::printf("T=%-5g island %d, %.4f:", heat, best.rank, best.length);
    for (int city : tour) std::printf(" %d", city);
    std::puts("");
  }
  MPI_Finalize();
}
