// mpicxx -O1 -std=c++17 grep.cpp
// mpiexec -n 2 ./a.out data '\b(\w+) (process|message)e?s\b|^s10\d,[89]' | sort
#include <mpi.h>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <optional>
#include <regex>
#include <set>
namespace fs = std::filesystem;

std::optional<std::string> first_match(const std::string &line, const std::regex &pattern) {
  if (std::smatch match; std::regex_search(line, match, pattern)) return match.str();
  return std::nullopt;
}

int main(int argc, char **argv) {
  int rank, size, index = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const std::regex pattern(argv[2]);
  std::set<fs::path> files;
  for (const auto &entry : fs::directory_iterator(argv[1]))
    if (entry.is_regular_file() && entry.path().extension() != ".c") files.insert(entry.path());
  std::uintmax_t bytes = 0, total;
  for (const auto &path : files) {
    if (index++ % size != rank) continue;
    bytes += fs::file_size(path);
    std::ifstream in(path);
    int number = 1;
    for (std::string line; std::getline(in, line); number++)
      if (auto found = first_match(line, pattern))
        std::cout << path.filename().string() + ":" + std::to_string(number) + ": " + *found + "\n" << std::flush;
  }
  MPI_Reduce(&bytes, &total, 1, MPI_UINT64_T, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) std::cout << "searched " + std::to_string(total) + " bytes\n";
  MPI_Finalize();
}
