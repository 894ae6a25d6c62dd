// mpicxx -O2 -std=c++20 nearest.cpp
// mpiexec -n 2 ./a.out
// k nearest neighbours on a grid, where many distances are equal.
#include <mpi.h>
#include <algorithm>
#include <bit>
#include <concepts>
#include <iostream>
#include <numbers>
#include <random>
#include <ranges>
#include <span>
#include <vector>

struct Point {
  int x, y;
  auto operator<=>(const Point &) const = default;
};

template <std::integral T> constexpr T square(T x) { return x * x; }

void gather(std::span<const Point> mine, std::span<Point> all) {
  MPI_Gather(mine.data(), mine.size(), MPI_2INT, all.data(), mine.size(), MPI_2INT, 0, MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  constexpr int k = 6;
  std::minstd_rand rng(rank + 9);
  std::uniform_int_distribution coordinate(-6, 6);
  std::vector<Point> points(60), candidates(k * size);
  std::ranges::generate(points, [&] { return Point{.x = coordinate(rng), .y = coordinate(rng)}; });
  auto distance = [](Point p) { return square(p.x) + square(p.y); };
  std::ranges::nth_element(points, points.begin() + k, {}, distance);
  gather(std::span(points).first(k), candidates);
  if (rank == 0) {
    std::ranges::partial_sort(candidates, candidates.begin() + k, {}, distance);
    for (auto [x, y] : candidates | std::views::take(k)) std::cout << '(' << x << ", " << y << ") ";
    std::cout << "\narea " << std::numbers::pi * distance(candidates[k - 1]) << ", bits " << std::bit_width(~0UL) << '\n';
  }
  MPI_Finalize();
}
