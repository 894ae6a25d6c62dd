// mpicc -O2 word_count.c
// mpiexec -n 3 ./a.out data/text.txt
/* Each rank reads its own part of the file. A word belongs to the rank in whose part it starts. */
#include <ctype.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { char word[24]; int count; } Entry;

static void add(Entry **table, int *n, const char *word, int count) {
  for (int i = 0; i < *n; i++)
    if (!strcasecmp((*table)[i].word, word)) { (*table)[i].count += count; return; }
  *table = realloc(*table, ++*n * sizeof(Entry));
  strncpy((*table)[*n - 1].word, word, 24);
  (*table)[*n - 1].count = count;
}

static int by_count(const void *a, const void *b) { return ((Entry *)b)->count - ((Entry *)a)->count; }

int main(int argc, char **argv) {
  int rank, size, n = 0, c;
  Entry *table = NULL;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  FILE *f = fopen(argv[1], "r");
  fseek(f, 0L, SEEK_END);
  long length = ftell(f), end = length * (rank + 1) / size;
  fseek(f, length * rank / size - (rank > 0), SEEK_SET);
  if (rank > 0) while (isalpha(fgetc(f))) {}
  while (ftell(f) < end && (c = fgetc(f)) != EOF) {
    char word[24];
    if (isalpha(c) && ungetc(c, f) && fscanf(f, "%23[a-zA-Z]", word) == 1) add(&table, &n, word, 1);
  }
  if (rank > 0) MPI_Send(table, n * sizeof(Entry), MPI_BYTE, 0, 0, MPI_COMM_WORLD);
  for (int from = 1; rank == 0 && from < size; from++) {
    MPI_Status status;
    int bytes;
    MPI_Probe(from, 0, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    Entry *more = malloc(bytes);
    MPI_Recv(more, bytes, MPI_BYTE, from, 0, MPI_COMM_WORLD, &status);
    for (int i = 0; i < bytes / sizeof(Entry); i++) add(&table, &n, more[i].word, more[i].count);
    free(more);
  }
  qsort(table, n, sizeof(Entry), by_count);
  for (int i = 0; rank == 0 && i < 20; i++) printf("%-12s %3d\n", table[i].word, table[i].count);
  MPI_Finalize();
}
