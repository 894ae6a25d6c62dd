// mpicxx -O2 -std=c++98 pagerank.cpp
// mpiexec -n 2 ./a.out data/graph.txt
#include "mpi.h"
#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <iostream>
#include <list>
#include <map>
#include <valarray>
#include <vector>
using namespace std;

int main(int argc, char *argv[])
{
	int myid, numprocs, n, m;
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &myid);
	MPI_Comm_size(MPI_COMM_WORLD, &numprocs);
	ifstream fin(argv[1]);
	fin >> n >> m;
	map<int, list<int> > links;
	for (int u, v, w; fin >> u >> v >> w; )
		if (u % numprocs == myid) links[u].push_back(v);

	valarray<double> score(1.0 / n, n), share(n);
	for (int round = 0; round < 15; round++) {
		share = 0;
		for (map<int, list<int> >::iterator page = links.begin(); page != links.end(); ++page)
			for (list<int>::iterator to = page->second.begin(); to != page->second.end(); ++to)
				share[*to] += score[page->first] / page->second.size();
		MPI_Allreduce(&share[0], &score[0], n, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
		score = 0.15 / n + 0.85 * score;
	}
	if (myid == 0) {
		vector<int> pages;
		for (int i = 0; i < n; i++) pages.push_back(i);
		srand(7);
		random_shuffle(pages.begin(), pages.end());
		cout.setf(ios::scientific);
		cout.precision(5);
		for (int i = 0; i < n; i++) cout << "page " << pages[i] << "\t" << score[pages[i]] << endl;
		cout << count_if(&score[0], &score[0] + n, bind2nd(greater<double>(), 0.1)) << " popular, sum " << score.sum() << endl;
	}
	MPI_Finalize();
	return 0;
}
