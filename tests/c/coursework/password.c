// mpicc -O2 password.c
// mpiexec -n 2 ./a.out mpi
/* Finds the word with a given hash. Whoever finds it tells the others, who look for that message now and then. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

unsigned long djb2(const char *s) {
    unsigned long hash = 5381;
    for (int round = 0; round < 4; round++)
        for (const char *c = s; *c; c++) hash = ((hash << 5) + hash) + *c;
    return hash;
}

int main(int argc, char **argv) {
    int rank, size, found = 0;
    char word[4] = "", answer[4];
    MPI_Request request;
    MPI_Status status;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    unsigned long target = djb2(argv[1]);
    MPI_Irecv(answer, 4, MPI_CHAR, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &request);
    for (int i = rank; i < 26 * 26 * 26 && !found; i += size) {
        sprintf(word, "%c%c%c", 'a' + i / 676, 'a' + i / 26 % 26, 'a' + i % 26);
        if (djb2(word) == target)
            for (int to = 0; to < size; to++) MPI_Send(word, 4, MPI_CHAR, to, 0, MPI_COMM_WORLD);
        if (i / size % 500 == 0) MPI_Test(&request, &found, &status);
    }
    if (!found) MPI_Wait(&request, &status);
    if (rank == 0) printf("%016lx is \"%s\", found by rank %d\n", target, answer, status.MPI_SOURCE);
    MPI_Finalize();
}
