// iostream, containers, virtual calls and static constructors. With an argument, it throws.
#include <algorithm>
#include <iostream>
#include <map>
#include <memory>
#include <mpi.h>
#include <stdexcept>
#include <string>
#include <vector>

struct Shape {
  virtual ~Shape() = default;
  virtual long double area() const = 0;
};

struct Square : Shape {
  long double area() const override { return 2.25L; }
};

static std::map<std::string, int> table = {{"one", 1}};

static void refuse(const std::string &why) { throw std::runtime_error(why); }

int main(int argc, char **argv) {
  int rank, size, factor = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  try {
    if (argc > 1) refuse(argv[1]);
    if (rank == 0) std::cin >> factor;
  } catch (const std::logic_error &error) {
    return 1;
  }
  std::vector<int> ranks(size);
  MPI_Gather(&rank, 1, MPI_INT, ranks.data(), 1, MPI_INT, 0, MPI_COMM_WORLD);
  std::sort(ranks.rbegin(), ranks.rend());
  std::unique_ptr<Shape> shape = std::make_unique<Square>();
  if (rank == 0) {
    for (int r : ranks) std::cout << r * factor << ' ';
    std::cout << shape->area() << ' ' << table.at("one") << '\n';
  }
  MPI_Finalize();
}
