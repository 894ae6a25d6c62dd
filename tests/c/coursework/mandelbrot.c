// mpicc -O2 mandelbrot.c -lm
// mpiexec -n 3 ./a.out 48 24 set.pgm
#include <complex.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#define WORK_TAG 1
#define STOP_TAG 2

int main(int argc, char *argv[]) {
    int rank, size, row, width = atoi(argv[1]), height = atoi(argv[2]);
    MPI_Status st;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank == 0) {
        unsigned char *image = malloc(width * height);
        int next = 0;
        for (int w = 1; w < size; w++, next++) MPI_Send(&next, 1, MPI_INT, w, WORK_TAG, MPI_COMM_WORLD);
        for (int done = 0; done < height; done++, next++) {
            MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &st);
            MPI_Recv(image + st.MPI_TAG * width, width, MPI_BYTE, st.MPI_SOURCE, st.MPI_TAG, MPI_COMM_WORLD, &st);
            MPI_Send(&next, 1, MPI_INT, st.MPI_SOURCE, next < height ? WORK_TAG : STOP_TAG, MPI_COMM_WORLD);
        }
        FILE *f = fopen(argv[3], "wb");
        fprintf(f, "P5\n%d %d\n255\n", width, height);
        printf("%zu pixels\n", fwrite(image, 1, width * height, f));
        fclose(f);
    } else {
        unsigned char *line = malloc(width);
        while (MPI_Recv(&row, 1, MPI_INT, 0, MPI_ANY_TAG, MPI_COMM_WORLD, &st), st.MPI_TAG != STOP_TAG) {
            for (int x = 0; x < width; x++) {
                double complex c = -2.0 + 3.0 * x / width + (-1.2 + 2.4 * row / height) * I, z = 0;
                int k;
                for (k = 0; k < 255 && cabs(z) < 2; k++) z = z * z + c;
                line[x] = k;
            }
            MPI_Send(line, width, MPI_BYTE, 0, row, MPI_COMM_WORLD);
        }
    }
    MPI_Finalize();
}
