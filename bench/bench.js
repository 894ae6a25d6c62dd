// The cases of bench.c from JavaScript.
//   tutti run -n 2 bench/bench.js [SECONDS_PER_CASE [CASE]] [alloc] [by-hand] [extras]
//
// alloc     buffers come from mpi.alloc, and are otherwise ordinary typed arrays
// by-hand   `strided` packs its column with a loop, and otherwise passes a view
// extras    the cases are allreduce_number and bcast_object
import { measure, parseArguments, smallObject, subjectOf } from './measure.js';

function stepsOf(comm, mpi, allocate, byHand) {
  const { rank, size } = comm;
  const { char, f64, i32, struct, vector } = mpi.types;
  const [next, previous] = [(rank + 1) % size, (rank + size - 1) % size];

  /** A case on the first `sent` and `received` messages of the buffers. */
  const on = (sent, received, make) => (work) =>
    make(work.out.subarray(0, sent * work.n), work.into.subarray(0, received * work.n), work);

  function swap({ out, into }, type, count) {
    const [send, recv] = [out, into].map((array) => mpi.view(array, type, { count }));
    return () => comm.sendrecvInto(send, next, recv, previous);
  }

  function swapColumnByHand({ out, into, n }) {
    const [send, recv] = [allocate(n), allocate(n)];
    return () => {
      for (let i = 0; i < n; i++) send[i] = out[8 * i];
      comm.sendrecvInto(send, next, recv, previous);
      for (let i = 0; i < n; i++) into[8 * i] = recv[i];
    };
  }

  return {
    pingpong: on(1, 1, (out, into) => () => {
      if (rank === 0) {
        comm.send(out, 1);
        comm.recvInto(into, 1, 0);
      } else if (rank === 1) {
        comm.recvInto(into, 0, 0);
        comm.send(into, 0);
      }
    }),
    barrier: () => () => comm.barrier(),
    bcast: on(1, 1, (out, into, work) => () => {
      const { root } = work;
      comm.bcastInto(rank === root ? out : into, root);
    }),
    gather: on(1, size, (out, into, work) => () => comm.gatherInto(out, into, work.root)),
    reduce: on(1, 1, (out, into, work) => () => comm.reduceInto(out, into, 'sum', work.root)),
    allreduce: on(1, 1, (out, into) => () => comm.allreduceInto(out, into, 'sum')),
    allgather: on(1, size, (out, into) => () => comm.allgatherInto(out, into)),
    alltoall: on(size, size, (out, into) => () => comm.alltoallInto(out, into)),
    strided: (work) => (byHand ? swapColumnByHand(work) : swap(work, vector(work.n, 1, 8, f64), 1)),
    structs: (work) => swap(work, struct([1, 2, 1], [0, 8, 24], [char, f64, i32]), work.n / 4),
    allreduce_number: on(1, 1, (out, into) => () => {
      into[0] = comm.allreduce(out[0], 'sum');
    }),
    bcast_object: on(1, 1, (out, into, work) => () => {
      const { root } = work;
      into[0] = comm.bcast(rank === root ? smallObject(out[0]) : undefined, root).step;
    }),
  };
}

export default function bench(comm, mpi) {
  const args = mpi.args ?? [];
  const allocate = (length) =>
    args.includes('alloc') ? mpi.alloc(Float64Array, length) : new Float64Array(length);
  const subject = {
    ...subjectOf(comm),
    size: comm.size,
    allocate,
    steps: stepsOf(comm, mpi, allocate, args.includes('by-hand')),
    repeat(count, work, step) {
      for (let i = 0; i < count; i++) {
        work.advance();
        step();
      }
    },
  };
  return measure(subject, parseArguments(args, 'alloc', 'by-hand'));
}
