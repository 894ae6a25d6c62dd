// mpicxx -O2 map_reduce.cpp
// mpiexec -n 3 ./a.out data/text.txt | sort
#include <mpi.h>
#include <algorithm>
#include <fstream>
#include <iostream>
#include <map>
#include <numeric>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

int main(int argc, char *argv[]) {
  MPI_Init(&argc, &argv);
  int rank, size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);

  std::ifstream file(argv[1]);
  std::vector<std::string> outbox(size);
  std::string line, word;
  for (int number = 0; std::getline(file, line); number++) {
    if (number % size != rank) continue;
    for (std::istringstream words(line); words >> word;) {
      word.erase(std::remove_if(word.begin(), word.end(), ::ispunct), word.end());
      std::transform(word.begin(), word.end(), word.begin(), ::tolower);
      outbox[std::hash<std::string>{}(word) % size] += word + ' ';
    }
  }
  std::vector<int> out(size), in(size), out_at(size), in_at(size);
  for (int i = 0; i < size; i++) out[i] = outbox[i].size();
  MPI_Alltoall(out.data(), 1, MPI_INT, in.data(), 1, MPI_INT, MPI_COMM_WORLD);
  std::exclusive_scan(out.begin(), out.end(), out_at.begin(), 0);
  std::partial_sum(in.begin(), in.end() - 1, in_at.begin() + 1);
  std::string sent = std::accumulate(outbox.begin(), outbox.end(), std::string()), received(in_at.back() + in.back(), ' ');
  MPI_Alltoallv(sent.c_str(), &out[0], &out_at[0], MPI_CHAR, &received[0], &in[0], &in_at[0], MPI_CHAR, MPI_COMM_WORLD);

  std::unordered_map<std::string, long> counts;
  for (std::istringstream words(received); words >> word;) ++counts[word];
  std::ostringstream report;
  for (const auto &[key, count] : counts)
    if (count > 2) report << "reducer " << rank << ": " << key << " x" << count << '\n';
  std::cout << report.str() << std::flush;
  MPI_Finalize();
}
