// C++'s threads. With no argument it prints the same with g++ on Linux.
#include <atomic>
#include <condition_variable>
#include <cstdio>
#include <future>
#include <latch>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>

struct Noisy {
  const char *name;
  ~Noisy() { std::printf("%s destroyed\n", name); }
};

thread_local Noisy local{"unused"};

[[gnu::noinline]] static int fail(const char *text) {
  throw std::runtime_error(text); /* line of fail */
}

int main(int argc, char **argv) {
  std::string mode = argc > 1 ? argv[1] : "";
  if (mode == "throws") std::thread([] { fail("nobody catches this"); }).join();
  if (mode == "deadlocks") {
    std::atomic<int> flag{0};
    std::thread waiter([&] { flag.wait(0); /* line of waiter */ });
    waiter.join(); /* line of joiner */
  }

  std::thread([] { local.name = "thread-local"; }).join();
  std::thread([] {
    Noisy automatic{"automatic"};
    pthread_exit(nullptr);
  }).join();

  auto answer = std::async(std::launch::async, [] { return 42; });
  auto failure = std::async(std::launch::async, fail, "from another thread");
  try {
    std::printf("%d\n", answer.get());
    failure.get();
  } catch (const std::exception &error) {
    std::puts(error.what());
  }

  std::latch done(2);
  std::mutex mutex;
  std::condition_variable changed;
  std::atomic<long> sum{0};
  bool go = false;
  auto add = [&](long amount) {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return go; });
    sum += amount;
    done.count_down();
  };
  std::thread one(add, 1L << 40), two(add, 2);
  {
    std::unique_lock lock(mutex);
    std::printf("timed out %d\n", !changed.wait_for(lock, std::chrono::milliseconds(10), [&] { return go; }));
    go = true;
  }
  changed.notify_all();
  done.wait();
  std::printf("%ld\n", sum.load());
  one.join(), two.join();
}
