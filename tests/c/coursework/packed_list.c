// mpicc -g packed_list.c
// mpiexec -n 2 ./a.out data/students.csv
/* A linked list crosses in one buffered message. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct node { char *name; long mark; struct node *next; };

int main(int argc, char **argv) {
  int rank, position = 0;
  char buffer[2000], name[32];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    struct node *head = NULL, read;
    FILE *f = fopen(argv[1], "r");
    fscanf(f, "%*[^\n]\n");
    while (fscanf(f, " %31[^,],%ld,%*f", name, &read.mark) == 2) {
      read.name = strdup(name), read.next = head;
      head = memcpy(malloc(sizeof read), &read, sizeof read);
    }
    for (struct node *p = head; p; p = p->next) {
      size_t length = strlen(p->name) + 1;
      MPI_Pack(&length, 1, MPI_UNSIGNED_LONG, buffer, sizeof buffer, &position, MPI_COMM_WORLD);
      MPI_Pack(p->name, length, MPI_CHAR, buffer, sizeof buffer, &position, MPI_COMM_WORLD);
      MPI_Pack(&p->mark, 1, MPI_LONG, buffer, sizeof buffer, &position, MPI_COMM_WORLD);
    }
    int room = position + MPI_BSEND_OVERHEAD;
    void *attached = malloc(room);
    MPI_Buffer_attach(attached, room);
    MPI_Bsend(buffer, position, MPI_PACKED, 1, 0, MPI_COMM_WORLD);
    MPI_Buffer_detach(&attached, &room);
    free(attached);
  } else if (rank == 1) {
    MPI_Status status;
    int bytes;
    MPI_Recv(buffer, sizeof buffer, MPI_PACKED, 0, 0, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_PACKED, &bytes);
    printf("%d bytes; a node has %zu\n", bytes, sizeof(struct node));
    while (position < bytes) {
      size_t length;
      long mark;
      MPI_Unpack(buffer, bytes, &position, &length, 1, MPI_UNSIGNED_LONG, MPI_COMM_WORLD);
      MPI_Unpack(buffer, bytes, &position, name, length, MPI_CHAR, MPI_COMM_WORLD);
      MPI_Unpack(buffer, bytes, &position, &mark, 1, MPI_LONG, MPI_COMM_WORLD);
      printf("%s\t%.*s\n", name, (int)mark / 10, "**********");
    }
  }
  MPI_Finalize();
}
