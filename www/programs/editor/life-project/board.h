#ifndef BOARD_H
#define BOARD_H

/* Try -DSIDE=64 among the compiler's flags. */
#ifndef SIDE
#define SIDE 32
#endif

/* Row after row. Its edges wrap round. */
typedef unsigned char Board[SIDE * SIDE];

/* A # is a live cell. Gives 0 if the file cannot be read. */
int read_board(const char *name, Board board);
int lives_on(const Board board, int cell);
void write_picture(const char *name, const Board greys);

#endif
