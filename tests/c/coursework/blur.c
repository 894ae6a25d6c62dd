// mpicc -O2 blur.c
// mpiexec -n 2 ./a.out
/* Makes a binary image with a header, and blurs it. Each rank writes its rows into place. */
#include <fcntl.h>
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct header { long width, height; size_t bytes; };

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (rank == 0) {
    struct header h = {20, 10, 200};
    FILE *f = fopen("in.raw", "wb");
    fwrite(&h, sizeof h, 1, f);
    for (size_t i = 0; i < h.bytes; i++) putc(rand() >> 23, f);
    fclose(f);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  struct stat st;
  int in = open("in.raw", O_RDONLY), out = open("out.raw", O_WRONLY | O_CREAT, 0644);
  fstat(in, &st);
  struct header *h = mmap(NULL, st.st_size, PROT_READ, MAP_PRIVATE, in, 0);
  if (h == MAP_FAILED) { perror("mmap"); exit(1); }
  uint8_t *pixel = (uint8_t *)(h + 1), *row = alloca(h->width);
  for (long y = rank; y < h->height; y += size) {
    for (long x = 0; x < h->width; x++) {
      int sum = 0, n = 0;
      for (long j = y - 1; j <= y + 1; j++)
        for (long i = x - 1; i <= x + 1; i++)
          if (i >= 0 && j >= 0 && i < h->width && j < h->height) sum += pixel[j * h->width + i], n++;
      row[x] = sum / n;
    }
    pwrite(out, row, h->width, y * h->width);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) printf("read %ld bytes, wrote %ld\n", st.st_size, lseek(out, 0, SEEK_END));
  munmap(h, st.st_size);
  close(in), close(out);
  MPI_Finalize();
}
