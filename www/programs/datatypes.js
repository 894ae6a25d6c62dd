// Describes a type to the page, and then really gathers with it. The page adds `declare`, the reader's code, and
// `predefined`, which gives the names that the reader may use. Each stage is emitted, so that it is shown even if the
// next one fails.
export default function explore(comm, mpi) {
  const { resize, extent, counts, displs, limits } = mpi.args;
  const tell = (stage) => comm.rank === 0 && mpi.emit(stage);
  const { type: declared, array } = declare(comm.size, predefined(mpi.types));
  if (!declared?.runs)
    throw new TypeError('Declare a datatype named type, as in: const type = vector(2, 1, 4, MPI_INT);');

  /** Nothing, if there are too many to draw. */
  function runsOf(type, count) {
    const runs = type.runs({ count, limit: limits.runs + 1 });
    return runs.length > limits.runs ? undefined : runs;
  }
  function describe(type) {
    const { size, lb, extent, trueLb, trueExtent } = type;
    return { size, lb, extent, trueLb, trueExtent, runs: runsOf(type, 1) };
  }
  const type = resize ? mpi.types.resized(declared, 0, extent) : declared;
  tell({ item: { declared: describe(declared), type: describe(type) } });
  comm.barrier();
  if (array === undefined || !counts) return;

  const { rows, columns, order = 'c', of: element } = Object(array);
  if (
    ![rows, columns, element?.extent].every((n) => Number.isInteger(n) && n >= 1) ||
    !['c', 'fortran'].includes(order)
  ) {
    throw new TypeError(
      "array needs whole numbers of rows and columns, the type of an element, and perhaps the order 'c' or 'fortran', as in: const array = { rows: 6, columns: 6, of: MPI_INT };",
    );
  }
  const bytes = rows * columns * element.extent;
  const parts = counts.map((count) => runsOf(type, count));
  const edges = parts.flatMap((runs = []) => runs.flatMap(({ offset, length }) => [offset, offset + length]));
  const [first, end] = [Math.min(0, ...edges), Math.max(0, ...edges)];
  if (parts.includes(undefined) || Math.max(bytes, end - first) > limits.bytes)
    return tell({ tooLarge: true });
  tell({ layout: { array: { rows, columns, byColumns: order === 'fortran', cell: element.extent }, parts } });
  comm.barrier();

  // Every byte that a rank sends is its number plus one, so the result shows where each part landed.
  const send = new Uint8Array(end - first).fill(comm.rank + 1);
  const recv = new ArrayBuffer(bytes);
  comm.gatherInto(
    mpi.view(send.buffer, type, { count: counts[comm.rank], offset: -first }),
    mpi.parts(recv, { counts, displs, type }),
  );
  return comm.rank === 0 ? new Uint8Array(recv) : undefined;
}
