#include "board.h"

#include <stdio.h>

int read_board(const char *name, Board board) {
  FILE *file = fopen(name, "r");
  if (!file) return 0;
  for (int c, row = 0, column = 0; (c = fgetc(file)) != EOF; column++) {
    if (c == '#' && row < SIDE && column < SIDE) board[row * SIDE + column] = 1;
    if (c == '\n') row++, column = -1;
  }
  fclose(file);
  return 1;
}

int lives_on(const Board board, int cell) {
  int neighbours = -board[cell];
  for (int row = cell / SIDE - 1; row <= cell / SIDE + 1; row++)
    for (int column = cell % SIDE - 1; column <= cell % SIDE + 1; column++)
      neighbours += board[(row + SIDE) % SIDE * SIDE + (column + SIDE) % SIDE];
  return neighbours == 3 || (neighbours == 2 && board[cell]);
}

void write_picture(const char *name, const Board greys) {
  FILE *file = fopen(name, "wb");
  fprintf(file, "P5\n%d %d\n255\n", SIDE, SIDE);
  fwrite(greys, 1, SIDE * SIDE, file);
  fclose(file);
}
