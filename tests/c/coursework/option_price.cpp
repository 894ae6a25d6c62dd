// mpicxx -O2 -std=c++11 option_price.cpp
// mpiexec -n 2 ./a.out 20000
#include <mpi.h>
#include <chrono>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <random>
using namespace std;

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const size_t paths = stoull(argv[1]);
    const double S = 100, K = 105, r = 0.05, sigma = 0.2, T = 1;
    auto start = chrono::high_resolution_clock::now();

    mt19937_64 gen(12345 + rank);
    normal_distribution<> gauss(0.0, 1.0);
    double payoff = 0, total;
    size_t in_money = 0, all_in_money;
    for (size_t i = rank; i < paths; i += size) {
        double end = S * exp((r - sigma * sigma / 2) * T + sigma * sqrt(T) * gauss(gen));
        payoff += max(end - K, 0.0);
        in_money += end > K;
    }
    MPI_Reduce(&payoff, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    MPI_Reduce(&in_money, &all_in_money, 1, MPI_UNSIGNED_LONG_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) {
        double d1 = (log(S / K) + (r + sigma * sigma / 2) * T) / (sigma * sqrt(T)), d2 = d1 - sigma * sqrt(T);
        auto Phi = [](double x) { return erfc(-x / M_SQRT2) / 2; };
        cout << all_in_money << " paths end in the money" << endl;
        cout << fixed << setprecision(8) << "Monte Carlo:   " << exp(-r * T) * total / paths << endl;
        cout << "Black-Scholes: " << S * Phi(d1) - K * exp(-r * T) * Phi(d2) << endl;
        cerr << chrono::duration_cast<chrono::milliseconds>(chrono::high_resolution_clock::now() - start).count() << " ms\n";
    }
    MPI_Finalize();
}
