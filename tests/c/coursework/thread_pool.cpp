// mpicxx -O2 -pthread thread_pool.cpp
// mpiexec -n 2 ./a.out
#include <mpi.h>
#include <atomic>
#include <condition_variable>
#include <functional>
#include <future>
#include <iostream>
#include <mutex>
#include <queue>
#include <thread>
#include <vector>

class ThreadPool {
  std::vector<std::thread> workers;
  std::queue<std::packaged_task<long()>> tasks;
  std::mutex mutex;
  std::condition_variable ready;
  bool stopping = false;

 public:
  explicit ThreadPool(unsigned n) {
    while (n--) workers.emplace_back([this] {
      for (;;) {
        std::unique_lock<std::mutex> lock(mutex);
        ready.wait(lock, [this] { return stopping || !tasks.empty(); });
        if (tasks.empty()) return;
        auto task = std::move(tasks.front());
        tasks.pop();
        lock.unlock();
        task();
      }
    });
  }
  std::future<long> submit(std::function<long()> job) {
    std::lock_guard<std::mutex> lock(mutex);
    ready.notify_one();
    return tasks.emplace(job).get_future();
  }
  ~ThreadPool() {
    { std::scoped_lock lock(mutex); stopping = true; }
    ready.notify_all();
    for (auto &worker : workers) worker.join();
  }
};

std::atomic<int> calls{0};

long factorial(int n) {
  ++calls;
  if (n > 20) throw std::overflow_error(std::to_string(n) + "! does not fit");
  return n < 2 ? 1 : n * factorial(n - 1);
}

int main(int argc, char **argv) {
  int rank, size, provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  std::cerr << std::thread::hardware_concurrency() << " cores, main is " << std::this_thread::get_id() << "\n";
  ThreadPool pool(2);
  std::vector<std::future<long>> results;
  for (int n = 13 + rank; n < 23; n += size) results.push_back(pool.submit(std::bind(factorial, n)));
  long sum = 0, total;
  for (auto &result : results) {
    try {
      sum += result.get();
    } catch (const std::overflow_error &e) {
      if (rank == 0) std::cout << e.what() << std::endl;
    }
  }
  MPI_Reduce(&sum, &total, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) std::cout << "13! + ... + 20! = " << total << " in " << calls << " local calls" << std::endl;
  MPI_Finalize();
}
