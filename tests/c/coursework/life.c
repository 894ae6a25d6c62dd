// mpicc -O2 life.c
// mpiexec -n 2 ./a.out 9 < data/glider.txt
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define SIDE 8

int main(int argc, char **argv) {
    int rank, size;
    unsigned char board[SIDE][SIDE] = {{0}};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank == 0) {
        char line[80];
        for (int i = 0; i < SIDE && fgets(line, sizeof line, stdin); ) {
            if (line[0] == '!') continue;
            line[strcspn(line, "\r\n")] = 0;
            for (size_t j = 0; j < strlen(line); j++) board[i][j] = line[j] == 'O';
            i++;
        }
    }
    int h = SIDE / size, up = (rank + size - 1) % size, down = (rank + 1) % size;
    unsigned char now[h + 2][SIDE], next[h + 2][SIDE];
    MPI_Scatter(board, h * SIDE, MPI_UNSIGNED_CHAR, now[1], h * SIDE, MPI_UNSIGNED_CHAR, 0, MPI_COMM_WORLD);
    MPI_Request halo[4];
    MPI_Recv_init(now[0], SIDE, MPI_UNSIGNED_CHAR, up, 0, MPI_COMM_WORLD, halo);
    MPI_Recv_init(now[h + 1], SIDE, MPI_UNSIGNED_CHAR, down, 1, MPI_COMM_WORLD, halo + 1);
    MPI_Send_init(now[h], SIDE, MPI_UNSIGNED_CHAR, down, 0, MPI_COMM_WORLD, halo + 2);
    MPI_Send_init(now[1], SIDE, MPI_UNSIGNED_CHAR, up, 1, MPI_COMM_WORLD, halo + 3);
    for (int generation = atoi(argv[1]); generation--; ) {
        MPI_Startall(4, halo);
        MPI_Waitall(4, halo, MPI_STATUSES_IGNORE);
        for (int i = 1; i <= h; i++)
            for (int j = 0; j < SIDE; j++) {
                int alive = -now[i][j];
                for (int k = 0; k < 9; k++) alive += now[i + k / 3 - 1][(j + k % 3 + SIDE - 1) % SIDE];
                next[i][j] = alive == 3 || (alive == 2 && now[i][j]);
            }
        memcpy(now[1], next[1], h * SIDE);
    }
    for (int i = 0; i < 4; i++) MPI_Request_free(&halo[i]);
    MPI_Gather(now[1], h * SIDE, MPI_UNSIGNED_CHAR, board, h * SIDE, MPI_UNSIGNED_CHAR, 0, MPI_COMM_WORLD);
    for (int i = 0; rank == 0 && i < SIDE; i++, puts(""))
        for (int j = 0; j < SIDE; j++) fputs(board[i][j] ? "█" : "·", stdout);
    MPI_Finalize();
}
