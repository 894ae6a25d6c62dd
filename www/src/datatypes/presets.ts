/** The cases that the datatype explorer starts from. */

export interface Setup {
  /** JavaScript that declares `array` and `type`. declaration.ts has the names that it sees. */
  source: string;
  /** Whether the type is wrapped in `resized(type, 0, extent)`. */
  resize: boolean;
  extent: number;
  /** Lists as they were typed. */
  counts: string;
  displs: string;
  ranks: number;
}

export interface Preset {
  /** Its item in the address. */
  name: string;
  tab: string;
  note: string;
  setup: Setup;
}

const tiles = `// Stored by columns, as in Fortran.
const array = { rows: 2 * size, columns: 9, order: 'fortran', of: MPI_INT };
const type = subarray({ sizes: [2 * size, 9], subsizes: [2, 9], starts: [0, 0], order: 'fortran' }, MPI_INT);`;

const usual = { resize: true, counts: '1', displs: '0, 1, ...', ranks: 4 };

export const presets: Preset[] = [
  {
    name: '',
    tab: 'Tiles',
    note: 'Each rank sends a 2×9 tile. The next tile starts two elements, or 8 bytes, further on, so that is the extent to give it. Switch resized off: no byte of the type moves, only the place where the next one starts.',
    setup: { ...usual, source: tiles, extent: 8 },
  },
  {
    name: 'mistake',
    tab: 'The classic mistake',
    note: 'A tile has 18 elements and 72 bytes, so an extent of 72 and displacements of 0, 18, 36 look right. But displacements count extents, and 18 × 72 is byte 1296. Set the extent to 8 and the displacements to 0, 1, 2, 3.',
    setup: { ...usual, source: tiles, extent: 72, displs: '0, 18, ...' },
  },
  {
    name: 'blocks',
    tab: 'A grid of tiles',
    note: 'Four 3×3 tiles of a 6×6 array start at elements 0, 3, 18 and 21, which are not evenly spaced. All are multiples of 3, so resize the tile to 3 elements, or 12 bytes. In those extents, the tiles start at 0, 1, 6 and 7.',
    setup: {
      ...usual,
      source: `const array = { rows: 6, columns: 6, of: MPI_INT };\nconst type = subarray({ sizes: [6, 6], subsizes: [3, 3], starts: [0, 0] }, MPI_INT);`,
      extent: 12,
      displs: '0, 1, 6, 7',
    },
  },
  {
    name: 'columns',
    tab: 'Columns',
    note: 'A vector picks one column of a matrix that is stored by rows. Its own extent reaches to the last row. Resized to one element, the next item is the next column.',
    setup: {
      ...usual,
      source: `const array = { rows: 6, columns: 2 * size, of: MPI_DOUBLE };\nconst type = vector(6, 1, 2 * size, MPI_DOUBLE);`,
      extent: 8,
      counts: '2',
      displs: '0, 2, ...',
    },
  },
  {
    name: 'struct',
    tab: 'A struct',
    note: 'C pads a struct so that each field is aligned, and so that an array of them is. The padding counts towards the extent but not the size, and is never sent. Here a cell is one byte.',
    setup: {
      ...usual,
      source: `const type = record({ name: char[5], life: double, damage: int });\nconst array = { rows: size, columns: type.extent, of: MPI_BYTE };`,
      resize: false,
      extent: 24,
    },
  },
  {
    name: 'diagonals',
    tab: 'Diagonals',
    note: 'An indexed type lists its blocks one by one. Resized to two elements, the ranks’ diagonals interleave. Make the extent 0, and see what happens when parts collide.',
    setup: {
      ...usual,
      source: `const columns = 2 * size + 4;\nconst array = { rows: 5, columns, of: MPI_INT };\nconst starts = [0, 1, 2, 3, 4].map((row) => row * columns + row);\nconst type = indexed([1, 1, 1, 1, 1], starts, MPI_INT);`,
      extent: 8,
    },
  },
];
