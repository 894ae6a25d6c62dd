// mpicxx big_factorial.cpp
// mpiexec -n 2 ./a.out 60
// It leans on what g++'s headers happen to include.
#include <iostream>
#include <iomanip>
#include <vector>
#include <mpi.h>
using namespace std;

typedef vector<uint64_t> Big;
const long BASE = 1e9;

Big operator*(const Big &a, const Big &b) {
    Big c(a.size() + b.size());
    for (int i = 0; i < a.size(); i++)
        for (int j = 0; j < b.size(); j++) {
            c[i + j] += a[i] * b[j];
            c[i + j + 1] += c[i + j] / BASE;
            c[i + j] %= BASE;
        }
    while (c.back() == 0) c.pop_back();
    return c;
}

int main(int argc, char **argv) {
    int rank, size, n = atoi(argv[1]);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    Big product(1, 1);
    for (uint i = rank + 1; i <= n; i += size) product = product * Big{i};
    if (rank != 0) MPI_Send(&product[0], product.size(), MPI_UINT64_T, 0, 0, MPI_COMM_WORLD);
    else {
        for (int from = 1; from < size; from++) {
            Big part(100);
            MPI_Status status;
            int limbs;
            MPI_Recv(&*part.begin(), 100, MPI_UINT64_T, from, 0, MPI_COMM_WORLD, &status);
            MPI_Get_count(&status, MPI_UINT64_T, &limbs);
            part.resize(limbs);
            product = product * part;
        }
        printf("%d! = %lu", n, product.back());
        for (ssize_t i = product.size() - 2; i >= 0; i--) cout << setw(9) << setfill('0') << product[i];
        cout << endl << hex << uppercase << showbase << min(product.size(), 100ul) * BASE << endl;
    }
    MPI_Finalize();
}
