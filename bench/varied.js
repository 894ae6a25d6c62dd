// The cases of varied.c from JavaScript.
//   tutti run -n 2 bench/varied.js [SECONDS_PER_CASE [CASE]] [alloc]
//
// alloc     buffers come from mpi.alloc, and are otherwise ordinary typed arrays
import { subjectOf, timeCase } from './measure.js';

const [EXTRAS, PLACES, BURST, LONGEST] = [4, 16, 32, 131072];
const SHORT = [1, 1024];
const ALL = [...SHORT, LONGEST];

/** By name: the least doubles in a part, the parts sent and received, and the step. It gives the last element due. */
function casesOf(comm, mpi) {
  const { rank, size } = comm;
  const [next, previous] = [(rank + 1) % size, (rank + size - 1) % size];
  const sumOfFirst = (ranks, stamp) => ranks * (stamp + (ranks - 1) / 2);

  /** A call in which every rank sends. */
  const everyone = (sizes, sent, received, due, call) => [
    sizes,
    sent,
    received,
    (out, into, stamp, root) => {
      out.whole.fill(stamp + rank);
      call(out, into, root);
      return due(stamp, root);
    },
  ];
  const gathered = (stamp) => stamp + size - 1;
  const summed = (stamp) => sumOfFirst(size, stamp);
  const passedOn = (stamp) => stamp + previous;
  const atRoot = (due) => (stamp, root) => (rank === root ? due(stamp) : undefined);
  /** A call in which only the root does. */
  const fromRoot = (sizes, sent, call) => [
    sizes,
    sent,
    1,
    (out, into, stamp, root) => {
      if (rank === root) out.whole.fill(stamp + rank);
      call(out, into, root);
      return rank === root ? undefined : stamp + root;
    },
  ];
  const own = (out, into, root) => (rank === root ? out : into).whole;

  return {
    bcast: fromRoot(ALL, 1, (out, into, root) => comm.bcastInto(own(out, into, root), root)),
    scatter: fromRoot(ALL, size, (out, into, root) => comm.scatterInto(out.whole, into.whole, root)),
    scatterv: fromRoot(SHORT, size, (out, into, root) => comm.scatterInto(out.parts, into.whole, root)),
    gather: everyone(SHORT, 1, size, atRoot(gathered), (out, into, root) =>
      comm.gatherInto(out.whole, into.whole, root),
    ),
    gatherv: everyone(SHORT, 1, size, atRoot(gathered), (out, into, root) =>
      comm.gatherInto(out.whole, into.parts, root),
    ),
    allgather: everyone(SHORT, 1, size, gathered, (out, into) => comm.allgatherInto(out.whole, into.whole)),
    allgatherv: everyone(ALL, 1, size, gathered, (out, into) => comm.allgatherInto(out.whole, into.parts)),
    alltoall: everyone(ALL, size, size, gathered, (out, into) => comm.alltoallInto(out.whole, into.whole)),
    alltoallv: everyone(SHORT, size, size, gathered, (out, into) => comm.alltoallInto(out.parts, into.parts)),
    reduce: everyone(SHORT, 1, 1, atRoot(summed), (out, into, root) =>
      comm.reduceInto(out.whole, into.whole, 'sum', root),
    ),
    allreduce: everyone(ALL, 1, 1, summed, (out, into) => comm.allreduceInto(out.whole, into.whole, 'sum')),
    reduce_scatter: everyone(ALL, size, 1, summed, (out, into) =>
      comm.reduceScatterInto(out.parts, into.whole, 'sum'),
    ),
    scan: everyone(
      SHORT,
      1,
      1,
      (stamp) => sumOfFirst(rank + 1, stamp),
      (out, into) => comm.scanInto(out.whole, into.whole, 'sum'),
    ),
    exscan: everyone(
      SHORT,
      1,
      1,
      (stamp) => (rank > 0 ? sumOfFirst(rank, stamp) : undefined),
      (out, into) => comm.exscanInto(out.whole, into.whole, 'sum'),
    ),
    ibcast: fromRoot(SHORT, 1, (out, into, root) => comm.ibcastInto(own(out, into, root), root).wait()),
    iallgather: everyone(SHORT, 1, size, gathered, (out, into) =>
      comm.iallgatherInto(out.whole, into.whole).wait(),
    ),
    ialltoall: everyone(SHORT, size, size, gathered, (out, into) =>
      comm.ialltoallInto(out.whole, into.whole).wait(),
    ),
    iallreduce: everyone(SHORT, 1, 1, summed, (out, into) =>
      comm.iallreduceInto(out.whole, into.whole, 'sum').wait(),
    ),
    halo: everyone(ALL, 2, 2, passedOn, (out, into) =>
      mpi.waitAll([
        comm.irecvInto(into.each[0], next, 0),
        comm.irecvInto(into.each[1], previous, 1),
        comm.isend(out.each[0], previous, 0),
        comm.isend(out.each[1], next, 1),
      ]),
    ),
    burst: everyone(SHORT, BURST, BURST, passedOn, (out, into) =>
      mpi.waitAll([
        ...into.each.map((part, tag) => comm.irecvInto(part, previous, tag)),
        ...out.each.map((part, tag) => comm.isend(part, next, tag)),
      ]),
    ),
    probe: everyone(SHORT, 1, 1, passedOn, (out, into) => {
      const sending = comm.isend(out.whole, next, 0);
      comm.recvInto(into.whole, previous, comm.probe(previous, mpi.ANY).tag);
      sending.wait();
    }),
  };
}

/** For each count and place, `parts` parts of the array: as one, as `mpi.parts`, and one by one. */
function operandsIn(array, least, parts, mpi) {
  return Array.from({ length: EXTRAS * PLACES }, (_, index) => {
    const [n, start] = [least + Math.floor(index / PLACES), (index % PLACES) * 8];
    const whole = array.subarray(start, start + parts * n);
    const each = Array.from({ length: parts }, (_, part) => whole.subarray(part * n, (part + 1) * n));
    return { whole, each, parts: mpi.parts(whole, { counts: Array(parts).fill(n) }) };
  });
}

export default async function varied(comm, mpi) {
  const [seconds = 0.2, only] = mpi.args.filter((arg) => arg !== 'alloc');
  const capacity = (LONGEST + EXTRAS) * comm.size + PLACES * 8;
  const allocate = () =>
    mpi.args.includes('alloc') ? mpi.alloc(Float64Array, capacity) : new Float64Array(capacity);
  const [sendable, receivable] = [allocate(), allocate()];
  const subject = subjectOf(comm);
  // Every rank draws the same numbers.
  const draws = new Uint32Array([1, 0]);

  for (const [name, [sizes, sent, received, step]] of Object.entries(casesOf(comm, mpi))) {
    if (only && name !== only) continue;
    for (const least of sizes) {
      const [outs, intos] = [
        operandsIn(sendable, least, sent, mpi),
        operandsIn(receivable, least, received, mpi),
      ];
      await timeCase(subject, `${name} ${8 * least}`, 1, Number(seconds), (steps) => {
        for (let i = 0; i < steps; i++) {
          draws[0] = Math.imul(draws[0], 1664525) + 1013904223;
          const [count, stamp] = [(draws[0] >>> 30) * PLACES, ++draws[1]];
          const into = intos[count + ((draws[0] >>> 16) % PLACES)];
          const due = step(outs[count + ((draws[0] >>> 24) % PLACES)], into, stamp, stamp % comm.size);
          if (due !== undefined && into.whole[into.whole.length - 1] !== due)
            throw new Error(`${name} delivered a wrong element to rank ${comm.rank}`);
        }
      });
    }
  }
}
