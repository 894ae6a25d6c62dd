// mpicxx -O2 -fopenmp omp_walkers.cpp
// OMP_NUM_THREADS=2 mpiexec -n 2 ./a.out
// Random walks, with one generator for each thread and a reduction of our own.
#include <mpi.h>
#include <omp.h>
#include <algorithm>
#include <complex>
#include <iostream>
#include <random>
#include <vector>

#pragma omp declare reduction(append : std::vector<long> : omp_out.insert(omp_out.end(), omp_in.begin(), omp_in.end()))

int main(int argc, char **argv) {
  int rank, provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  std::vector<std::complex<double>> walkers(101);
  std::vector<long> escapes;
#pragma omp parallel reduction(append : escapes)
  {
    thread_local std::mt19937 gen(rank * 100 + omp_get_thread_num());
    std::uniform_real_distribution<float> angle(0, 2 * M_PI);
#pragma omp for schedule(static)
    for (auto walker = walkers.begin(); walker < walkers.end(); ++walker) {
      try {
        for (long step = 0; step < 100; step++)
          if (std::abs(*walker += std::polar<double>(1, angle(gen))) > 15) throw step;
      } catch (long step) {
        escapes.push_back(step);
      }
    }
  }
  std::complex<double> centre, total;
  for (auto walker : walkers) centre += walker / 101.0;
  MPI_Reduce(&centre, &total, 1, MPI_CXX_DOUBLE_COMPLEX, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) {
    std::sort(escapes.begin(), escapes.end());
    for (long step : escapes) std::cout << step << ' ';
    std::cout << "\ncentre " << total << std::endl;
  }
  MPI_Finalize();
}
