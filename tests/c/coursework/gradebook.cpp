// mpicxx -O2 -Wall -std=c++14 gradebook.cpp
// mpiexec -n 2 ./a.out data/students.csv
// Ranks students by mark. Many have the same mark.
#include <mpi.h>
#include <algorithm>
#include <cstddef>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <vector>
using namespace std;

struct Student { char id[8]; int mark; double hours; };

ostream &operator<<(ostream &out, const Student &s) {
  return out << left << setw(6) << s.id << right << setfill('.') << setw(5) << s.mark << setfill(' ') << setw(7) << showpoint << setprecision(3) << s.hours;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, size, n;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int lengths[3] = {8, 1, 1};
  MPI_Aint at[3] = {offsetof(Student, id), offsetof(Student, mark), offsetof(Student, hours)};
  MPI_Datatype types[3] = {MPI_CHAR, MPI_INT, MPI_DOUBLE}, student;
  MPI_Type_create_struct(3, lengths, at, types, &student);
  MPI_Type_commit(&student);

  vector<Student> all;
  if (rank == 0) {
    ifstream csv(argv[1]);
    string line, id, mark, hours;
    for (getline(csv, line); getline(csv, id, ',') && getline(csv, mark, ',') && getline(csv, hours);) {
      all.push_back({"", stoi(mark), stod(hours)});
      strcpy(all.back().id, id.c_str());
    }
    n = all.size() / size;
  }
  MPI_Bcast(&n, 1, MPI_INT, 0, MPI_COMM_WORLD);
  vector<Student> mine(n);
  MPI_Scatter(&all[0], n, student, &mine[0], n, student, 0, MPI_COMM_WORLD);
  auto better = [](const auto &a, const auto &b) { return a.mark > b.mark; };
  sort(mine.begin(), mine.end(), better);
  MPI_Gather(&mine.front(), n, student, all.data(), n, student, 0, MPI_COMM_WORLD);
  if (rank == 0) {
    for (int i = 1; i < size; i++) inplace_merge(all.begin(), all.begin() + i * n, all.begin() + (i + 1) * n, better);
    ofstream out("ranking.txt");
    for (auto &s : all) out << s << "\n";
    cout << "best: " << all[0] << "\nmedian: " << all[all.size() / 2] << endl;
  }
  MPI_Finalize();
}
