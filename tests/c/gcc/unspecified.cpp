// g++ -std=c++20 unspecified.cpp
// ./a.out
// What the C++ standard leaves to the library, and answer files depend on. Each line is a digest of many results.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <deque>
#include <memory>
#include <numeric>
#include <queue>
#include <random>
#include <sstream>
#include <string>
#include <vector>
using namespace std;

// One type of engine for each range, so that the distributions are compiled few times.
template <class Inner> struct Engine {
  using result_type = typename Inner::result_type;
  static constexpr result_type min() { return Inner::min(); }
  static constexpr result_type max() { return Inner::max(); }
  Inner inner{2024};
  long draws = 0;
  __attribute__((noinline)) result_type operator()() { return draws++, inner(); }
};

struct Digest {
  unsigned long value = 0;
  void add(unsigned long x) { value = value * 1000003 + x; }
};

// exp, log and their kin may differ in the last bit, so real numbers are summed, and printed with fewer digits.
template <class E, class D> void draw(const char *name, D distribution) {
  E engine;
  Digest digest;
  double sum = 0;
  for (int i = 0; i < 5000; i++) {
    auto x = distribution(engine);
    if constexpr (is_integral_v<decltype(x)>) digest.add(x);
    else sum += log1p(fabs(double(x))) * (x < 0 ? -i : i);
  }
  int digits = is_same_v<typename D::result_type, float> ? 5 : 11;
  printf("%s: %lx %.*g after %ld draws\n", name, digest.value, digits, sum, engine.draws);
}
#define DRAW(...) draw<E>(#__VA_ARGS__, __VA_ARGS__)

template <class E> void integers(const char *name) {
  printf("%s\n", name);
  for (long last : {0L, 5L, 999L, (1L << 24) - 1, 2147483645L, 3000000000L, 4294967295L, 1L << 40, 3L << 61})
    DRAW(uniform_int_distribution<long>(0, last));
  DRAW(uniform_int_distribution<long>(numeric_limits<long>::min()));
  DRAW(uniform_int_distribution(-7, 7));
  DRAW(uniform_real_distribution(-1.0, 3.0));
  DRAW(uniform_real_distribution<float>());
  E engine;
  Digest shuffled, sampled;
  for (int size : {0, 1, 2, 3, 10, 11, 5000, 70000}) {
    vector<int> all(size), some;
    iota(all.begin(), all.end(), 0);
    shuffle(all.begin(), all.end(), engine);
    for (int count : {0, 1, size / 3, size + 1}) sample(all.begin(), all.end(), back_inserter(some), count, engine);
    for (int x : all) shuffled.add(x);
    for (int x : some) sampled.add(x);
  }
  printf("shuffle: %lx, sample: %lx, generate_canonical: %a\n", shuffled.value, sampled.value,
         generate_canonical<double, 20>(engine));
}

template <class E> void distributions(const char *name) {
  integers<E>(name);
  DRAW(bernoulli_distribution(0.3));
  DRAW(normal_distribution(10.0, 2.0));
  DRAW(normal_distribution<float>());
  DRAW(lognormal_distribution(1.0, 0.5));
  DRAW(exponential_distribution(2.5));
  DRAW(weibull_distribution(1.5, 2.0));
  DRAW(extreme_value_distribution(1.0, 2.0));
  DRAW(cauchy_distribution(1.0, 2.0));
  DRAW(discrete_distribution<>({1, 0, 2.5, 7}));
  DRAW(piecewise_constant_distribution<>({0, 1, 4, 9}, [](double x) { return x + 1; }));
  DRAW(piecewise_linear_distribution<>({0, 1, 4, 9}, [](double x) { return x + 1; }));
  for (double shape : {0.4, 1.0, 7.5}) {
    DRAW(gamma_distribution(shape, 2.0));
    DRAW(chi_squared_distribution(shape));
    DRAW(student_t_distribution(shape));
    DRAW(fisher_f_distribution(shape, 3.0));
  }
  for (double mean : {0.5, 11.9, 12.0, 40.5, 1e6}) DRAW(poisson_distribution<>(mean));
  for (double p : {0.01, 0.5, 0.83}) {
    DRAW(geometric_distribution<>(p));
    DRAW(negative_binomial_distribution(5, p));
    for (int trials : {0, 10, 16, 101, 100000}) DRAW(binomial_distribution(trials, p));
  }
}

// A distribution that is written and read goes on as it would have.
template <class D> void restore(D first) {
  mt19937 engine;
  first(engine);
  stringstream text;
  D second;
  bool differed = first != second;
  text << first, text >> second;
  mt19937 copy = engine;
  printf("restored: %d %d", differed, first == second && first.param() == second.param());
  printf(" %d\n", first(engine) == second(copy));
}

struct Item {
  int key, id;
  bool operator<(const Item &other) const { return key < other.key; }
};

template <class Reorder> void ties(const char *name, Reorder reorder) {
  Digest digest;
  minstd_rand engine;
  for (int size : {1, 2, 3, 4, 7, 16, 17, 40, 333, 5000})
    for (int keys : {1, 3, 50}) {
      vector<Item> items;
      for (int id = 0; id < size; id++) items.push_back({int(engine() % keys), id});
      reorder(items);
      for (Item item : items) digest.add(item.id);
    }
  printf("%s: %lx\n", name, digest.value);
}
#define TIES(...) ties(#__VA_ARGS__, [](vector<Item> &v) { __VA_ARGS__; })
#define ALL v.begin(), v.end()

int main() {
  distributions<Engine<mt19937>>("mt19937");
  distributions<Engine<mt19937_64>>("mt19937_64");
  distributions<Engine<default_random_engine>>("default_random_engine");
  integers<Engine<ranlux24>>("ranlux24");
  seed_seq seeds{1, 2, 3};
  printf("engines: %lu %lu %lu %zu\n", mt19937(seeds)(), minstd_rand(-5)(), knuth_b(7)(), sizeof(mt19937::result_type));
  restore(uniform_int_distribution(3, 99));
  restore(normal_distribution(0.1, 0.7));
  restore(student_t_distribution(3.0));
  restore(poisson_distribution<>(33.3));

  static mt19937 engine;
  TIES(sort(ALL));
  TIES(sort(v.rbegin(), v.rend()));
  TIES(sort(ALL, [](Item a, Item b) { return a.key > b.key; }));
  TIES(for (Item &x : v) x.key = min<int>(x.id, v.size() - x.id) / 2; sort(ALL));
  TIES(partial_sort(v.begin(), v.begin() + v.size() / 2, v.end()));
  TIES(nth_element(v.begin(), v.begin() + v.size() / 2, v.end()));
  TIES(partition(ALL, [](Item x) { return x.key % 2; }));
  TIES(make_heap(ALL));
  TIES(priority_queue<Item> queue; for (Item x : v) queue.push(x); for (Item &x : v) x = queue.top(), queue.pop());
  TIES(random_shuffle(ALL));
  TIES(random_shuffle(ALL, [](int count) { return engine() % count; }));
  TIES(ranges::shuffle(v, engine));
  TIES(vector<Item> some; ranges::sample(v, back_inserter(some), 5, engine); v = some);
  TIES(ranges::sort(v, {}, &Item::key));

  deque<unique_ptr<int>> owned;
  for (int i = 0; i < 50; i++) owned.push_back(make_unique<int>(i * 7 % 50));
  sort(owned.begin(), owned.end(), [](auto &a, auto &b) { return *a < *b; });
  vector<bool> bits{true, false, true, false};
  sort(bits.begin(), bits.end());
  printf("sorted: %d %d\n", *owned[20], int(bits[1]));

  for (string word : {"", "a", "the", "parallel", "message passing interface", "größe"})
    printf("hash: %zx %zx\n", hash<string>()(word), hash<string_view>()(word));
  printf("hash: %zx %zx %zx\n", hash<int>()(-3), hash<long>()(1L << 40), hash<char>()('x'));
}
