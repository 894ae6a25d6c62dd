// mpicxx -O2 -fopenmp -std=c++11 omp_bfs.cpp
// OMP_NUM_THREADS=2 mpiexec -n 2 ./a.out 2000
#include <mpi.h>
#include <omp.h>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <vector>
using std::vector;

int main(int argc, char **argv) {
    int rank, size, n = std::atoi(argv[1]);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    vector<vector<int>> graph(n);
    for (int u = 0; u < n; u++)
        for (int k = 0; k < 4; k++) graph[u].push_back(std::rand() % n);
    vector<bool> visited(n);
    vector<int> frontier{0};
    visited[0] = true;
    for (int level = 0; !frontier.empty(); level++) {
        if (rank == 0) printf("level %d: %lu vertices, from %d\n", level, frontier.size(), frontier[0]);
        vector<int> found;
        #pragma omp parallel
        {
            vector<int> mine;
            #pragma omp for nowait schedule(dynamic)
            for (unsigned i = rank; i < frontier.size(); i += size)
                for (int v : graph[frontier[i]]) if (!visited[v]) mine.push_back(v);
            #pragma omp critical
            found.insert(found.end(), mine.begin(), mine.end());
        }
        int count = found.size();
        vector<int> counts(size), displs(size + 1);
        MPI_Allgather(&count, 1, MPI_INT, &counts[0], 1, MPI_INT, MPI_COMM_WORLD);
        for (int r = 0; r < size; r++) displs[r + 1] = displs[r] + counts[r];
        vector<int> all(displs[size]);
        MPI_Allgatherv(&found[0], count, MPI_INT, &all[0], &counts[0], &displs[0], MPI_INT, MPI_COMM_WORLD);
        std::set<int> unique(all.begin(), all.end());
        frontier.assign(unique.begin(), unique.end());
        for (int v : frontier) visited[v] = true;
    }
    MPI_Finalize();
}
