// mpicxx -O2 -std=c++14 -pthread async_pipeline.cpp
// mpiexec -n 2 ./a.out
// The next block is received in the background while this one is summed.
#include <mpi.h>
#include <chrono>
#include <future>
#include <iostream>
#include <numeric>
#include <thread>
#include <vector>
using namespace std::chrono_literals;

std::vector<unsigned> receive() {
  MPI_Message message;
  MPI_Status status;
  int count;
  MPI_Mprobe(0, 0, MPI_COMM_WORLD, &message, &status);
  MPI_Get_count(&status, MPI_UNSIGNED, &count);
  std::vector<unsigned> block(count);
  MPI_Mrecv(block.data(), count, MPI_UNSIGNED, &message, MPI_STATUS_IGNORE);
  return block;
}

int main(int argc, char **argv) {
  int rank, provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    for (int count : {10, 50000, 3000, 0}) {
      std::vector<unsigned> block(count);
      std::iota(block.begin(), block.end(), 4000000000u);
      std::this_thread::sleep_for(2ms);
      MPI_Send(block.data(), count, MPI_UNSIGNED, 1, 0, MPI_COMM_WORLD);
    }
  } else if (rank == 1) {
    for (auto block = receive(); !block.empty();) {
      auto next = std::async(std::launch::async, receive);
      std::cout << block.size() << " numbers add up to " << std::accumulate(block.begin(), block.end(), 0UL) << std::endl;
      while (next.wait_for(1ms) != std::future_status::ready) {}
      block = next.get();
    }
  }
  MPI_Finalize();
}
