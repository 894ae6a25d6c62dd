// mpicxx -O2 shortest_paths.cpp
// mpiexec -n 2 ./a.out < data/graph.txt
#include <bits/stdc++.h>
#include <mpi.h>
using namespace std;
typedef long long ll;
#define all(x) (x).begin(), (x).end()

struct Item { ll d; int v; bool operator<(const Item &o) const { return d > o.d; } };

int main(int argc, char **argv) {
    ios_base::sync_with_stdio(false);
    cin.tie(NULL);
    MPI_Init(&argc, &argv);
    int rank, size, n, m;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (!rank) cin >> n >> m;
    MPI_Bcast(&n, 1, MPI_INT, 0, MPI_COMM_WORLD);
    MPI_Bcast(&m, 1, MPI_INT, 0, MPI_COMM_WORLD);
    vector<array<int, 3>> edges(m);
    if (!rank) for (auto &e : edges) cin >> e[0] >> e[1] >> e[2];
    MPI_Bcast(&edges[0][0], 3 * m, MPI_INT, 0, MPI_COMM_WORLD);
    vector<pair<int, int>> adj[n];
    for (auto [u, v, w] : edges) adj[u].push_back({v, w}), adj[v].emplace_back(u, w);

    vector<vector<int>> order(n, vector<int>(n));
    for (int s = rank; s < n; s += size) {
        vector<ll> dist(n, LLONG_MAX);
        priority_queue<Item> pq;
        int settled = 0;
        for (pq.push({dist[s] = 0, s}); !pq.empty();) {
            Item top = pq.top(); pq.pop();
            if (top.d > dist[top.v]) continue;
            order[s][settled++] = top.v;
            for (auto &e : adj[top.v]) if (top.d + e.second < dist[e.first]) pq.push({dist[e.first] = top.d + e.second, e.first});
        }
    }
    for (int s = 0; s < n; s++) {
        MPI_Bcast(order[s].data(), n, MPI_INT, s % size, MPI_COMM_WORLD);
        if (rank) continue;
        copy(all(order[s]), ostream_iterator<int>(cout, " "));
        cout << bitset<8>(1 << order[s].back()) << " gcd " << __gcd(n, s + 1) << " lg " << __lg(s + 1) << "\n";
    }
    MPI_Finalize();
}
