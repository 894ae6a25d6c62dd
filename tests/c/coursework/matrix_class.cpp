// mpicxx -O2 -std=c++17 matrix_class.cpp
// mpiexec -n 2 ./a.out
#include <mpi.h>
#include <algorithm>
#include <cstdint>
#include <iostream>
#include <memory>
#include <type_traits>

template <typename T> MPI_Datatype mpi_type();
template <> MPI_Datatype mpi_type<double>() { return MPI_DOUBLE; }
template <> MPI_Datatype mpi_type<long>() { return MPI_LONG; }
template <> MPI_Datatype mpi_type<long long>() { return MPI_LONG_LONG; }

template <typename T> class Matrix {
    size_t rows_, cols_;
    std::unique_ptr<T[]> cells_;
public:
    Matrix(size_t rows, size_t cols) : rows_(rows), cols_(cols), cells_(new T[rows * cols]()) {}
    T &operator()(size_t i, size_t j) { return cells_[i * cols_ + j]; }
    T *data() { return cells_.get(); }
    size_t size() const { return rows_ * cols_; }
    friend std::ostream &operator<<(std::ostream &out, const Matrix &m) {
        for (size_t i = 0; i < m.size(); i++) out << m.cells_[i] << ((i + 1) % m.cols_ ? '\t' : '\n');
        return out;
    }
};

// Each rank has some rows, and gets the same rows of the transpose.
template <typename T> void transpose(int rank, int size, T scale) {
    const size_t b = 2, n = b * size;
    Matrix<T> mine(b, n), turned(b, n), whole(n, n);
    for (size_t i = 0; i < b; i++)
        for (size_t j = 0; j < n; j++) mine(i, j) = scale * std::max(10 * (rank * b + i) + j, 1UL);
    MPI_Datatype column, step;
    MPI_Type_vector(b, 1, n, mpi_type<T>(), &column);
    MPI_Type_create_resized(column, 0, sizeof(T), &step);
    MPI_Type_commit(&step);
    for (size_t i = 0; i < b; i++)
        for (int root = 0; root < size; root++)
            MPI_Gather(&mine(0, root * b + i), 1, step, &turned(i, 0), b, mpi_type<T>(), root, MPI_COMM_WORLD);
    MPI_Gather(turned.data(), turned.size(), mpi_type<T>(), whole.data(), turned.size(), mpi_type<T>(), 0, MPI_COMM_WORLD);
    if (rank == 0) std::cout << whole << std::boolalpha << "long: " << std::is_same_v<T, long> << "\n";
    MPI_Type_free(&step);
    MPI_Type_free(&column);
}

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    transpose<double>(rank, size, 1e5 / 3);
    transpose<int64_t>(rank, size, std::max(INT64_C(1) << 33, 5L));
    MPI_Finalize();
}
