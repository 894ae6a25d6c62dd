// mpicxx -O2 huffman.cpp
// mpiexec -n 2 ./a.out data/text.txt
#include <mpi.h>
#include <array>
#include <fstream>
#include <functional>
#include <iostream>
#include <iterator>
#include <memory>
#include <queue>
#include <string>
using namespace std;

struct Node {
    unsigned long weight;
    char letter;
    shared_ptr<Node> left, right;
};
using Tree = shared_ptr<Node>;

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    string text;
    if (rank == 0) {
        ifstream in(argv[1], ios::binary);
        text.assign(istreambuf_iterator<char>(in), {});
    }
    size_t length = text.length();
    MPI_Bcast(&length, sizeof(size_t), MPI_BYTE, 0, MPI_COMM_WORLD);
    text.resize(length);
    MPI_Bcast(const_cast<char *>(text.c_str()), length + 1, MPI_CHAR, 0, MPI_COMM_WORLD);
    array<unsigned long, 128> counts{};
    for (size_t i = rank; i < length; i += size) counts[text[i]]++;
    MPI_Allreduce(MPI_IN_PLACE, &counts, counts.size(), MPI_UNSIGNED_LONG, MPI_SUM, MPI_COMM_WORLD);

    auto heavier = [](const Tree &a, const Tree &b) { return a->weight > b->weight; };
    priority_queue<Tree, vector<Tree>, decltype(heavier)> forest(heavier);
    for (char c = ' '; c <= 'z'; c++) if (counts[c]) forest.push(make_shared<Node>(Node{counts[c], c}));
    while (forest.size() > 1) {
        Tree a = forest.top(); forest.pop();
        Tree b = forest.top(); forest.pop();
        forest.push(make_shared<Node>(Node{a->weight + b->weight, 0, a, b}));
    }
    function<void(Tree, string)> show = [&](Tree node, string code) {
        if (node->letter) cout << '\'' << node->letter << "' " << to_string(node->weight) << '\t' << code << endl;
        else show(node->left, code + "0"), show(node->right, code + "1");
    };
    if (rank == 0) show(forest.top(), "");
    MPI_Finalize();
}
