/** The numbers that the explorer reduces, and the operations on them. */

export const operations = {
  sum: {
    name: 'MPI_SUM',
    apply: (terms: number[]) => terms.reduce((a, b) => a + b, 0),
    spell: (terms: number[]) => terms.join(' + '),
  },
  max: {
    name: 'MPI_MAX',
    apply: (terms: number[]) => Math.max(...terms),
    spell: (terms: number[]) => `max(${terms.join(', ')})`,
  },
  min: {
    name: 'MPI_MIN',
    apply: (terms: number[]) => Math.min(...terms),
    spell: (terms: number[]) => `min(${terms.join(', ')})`,
  },
};

export type Operation = keyof typeof operations;

/** A digit from 1 to 9, mixed so that neighbours differ. The sum over 16 ranks still has two digits. */
export const operand = (rank: number, column: number) => 1 + ((7 * rank + 4 * column) % 9);

export const operands = (ranks: number[], column: number) => ranks.map((rank) => operand(rank, column));
