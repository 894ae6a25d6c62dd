// mpicc logbook.c
// mpiexec -n 3 ./a.out
/* Each rank logs to a file of its own, and the root then merges and removes them. */
#include <dirent.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <time.h>
#include <unistd.h>

static int is_log(const struct dirent *entry) { return entry->d_name[0] != '.'; }

int main(int argc, char **argv) {
  int rank;
  char path[300], text[100];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0 && access("logs", F_OK) != 0) mkdir("logs", 0755);
  MPI_Barrier(MPI_COMM_WORLD);
  sprintf(path, "logs/rank_%03d.log", rank);
  for (time_t when = 1700000000; when < 5000000000; when += 1500000000) {
    FILE *log = fopen(path, "a");
    strftime(text, sizeof text, "%a %d %b %Y %H:%M:%S", gmtime(&when));
    fprintf(log, "%s rank %d at %ld, offset %ld\n", text, rank, when, ftell(log));
    fclose(log);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) {
    struct dirent **entries;
    int n = scandir("logs", &entries, is_log, alphasort);
    FILE *merged = fopen("merged.tmp", "w");
    for (int i = 0; i < n; i++) {
      struct stat st;
      sprintf(path, "logs/%s", entries[i]->d_name);
      stat(path, &st);
      printf("%s: %ld bytes, regular %d, recent %d\n", path, st.st_size, S_ISREG(st.st_mode), difftime(time(NULL), st.st_mtime) < 3600);
      FILE *log = fopen(path, "r");
      while (fgets(text, sizeof text, log)) fputs(text, merged);
      fclose(log);
      remove(path);
    }
    fclose(merged);
    printf("rename %d, rmdir %d\n", rename("merged.tmp", "merged.log"), rmdir("logs"));
  }
  MPI_Finalize();
}
