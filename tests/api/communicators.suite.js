// Communicators, grids and components.
import { rankTest, SIZES } from './support.js';

rankTest('split orders by key, and may leave a rank out', SIZES, (comm, _, { range, same }) => {
  const half = comm.split(comm.rank % 2, -comm.rank);
  const members = range(comm.size)
    .filter((r) => r % 2 === comm.rank % 2)
    .reverse();
  same([half.allgather(comm.rank), half.rank], [members, members.indexOf(comm.rank)]);
  half.free();
  same(comm.split(comm.rank === 0 ? undefined : 7)?.size, comm.rank === 0 ? undefined : comm.size - 1);
});

rankTest('a duplicate keeps its messages apart, and can be freed', 2, (comm, _, { refuses, same }) => {
  const peer = 1 - comm.rank;
  for (let i = 0; i < 200; i++) {
    const copy = comm.dup();
    copy.send('copy', peer);
    comm.send('world', peer);
    same([comm.recv(), copy.recv(), copy.allreduce(i, 'sum')], ['world', 'copy', 2 * i]);
    copy.free();
    refuses(() => copy.barrier(), 'barrier: this communicator has been freed.');
  }
  refuses(() => comm.free(), /world communicator cannot be freed/);
});

rankTest('a grid knows its coordinates, neighbours and rows', 8, (comm, mpi, { refuses, same }) => {
  refuses(() => comm.cartesian([3, 0]), /^cartesian: .*8/);
  const grid = comm.cartesian([0, 0], { periods: [true, false] });
  const [row, column] = [comm.rank >> 1, comm.rank % 2];
  same(
    [grid.dims, grid.periods, grid.coords(), grid.coords(7)],
    [
      [4, 2],
      [true, false],
      [row, column],
      [3, 1],
    ],
  );
  const [up, down] = [grid.rankAt([row - 1, column]), grid.rankAt([row + 1, column])];
  same([up, down], [(comm.rank + 6) % 8, (comm.rank + 2) % 8]);
  same(grid.shift(0), { source: up, dest: down });
  const [left, right] = column === 0 ? [undefined, comm.rank + 1] : [comm.rank - 1, undefined];
  same(grid.shift(1), { source: left ?? mpi.PROC_NULL, dest: right ?? mpi.PROC_NULL });
  same(
    grid.sub([true, false]).allgather(comm.rank),
    [0, 2, 4, 6].map((r) => r + column),
  );
  same(grid.dup().dims, [4, 2]);

  const neighbors = [up, down, left, right];
  same(grid.neighborAllgather(comm.rank), neighbors);
  same(
    grid.neighborAlltoall([...'udlr']),
    [...'durl'].map((side, i) => (neighbors[i] === undefined ? undefined : side)),
  );
  for (const prefix of ['', 'i']) {
    const recv = new Int32Array(4).fill(-1);
    grid[`${prefix}neighborAllgatherInto`](Int32Array.of(comm.rank), recv)?.wait();
    same(
      [...recv],
      neighbors.map((r) => r ?? -1),
    );
    grid[`${prefix}neighborAlltoallInto`](Int32Array.of(0, 1, 2, 3), recv)?.wait();
    same(
      [...recv],
      neighbors.map((r, i) => (r === undefined ? -1 : i ^ 1)),
    );
  }
});

rankTest(
  'a communicator says who would serve a call',
  3,
  (comm, _, { refuses, same }) => {
    const [send, recv] = [Float64Array.of(1), Float64Array.of(7)];
    same(comm.which('allreduceInto', send, recv, 'sum').component, 'shm');
    same(comm.which('iallreduceInto', send, recv, 'sum').component, 'shm');
    same(
      comm.which('iallreduceInto', new Float64Array(1e5), new Float64Array(1e5), 'sum').component,
      'tuned',
    );
    same(comm.which('bcastInto', send), { component: 'tuned', algorithm: 'pipeline' });
    same(comm.split(comm.rank).which('barrier').component, 'self');
    same(recv[0], 7, 'nothing was carried out');
    refuses(() => comm.which('send', 1, 0), /"send" is not a collective/);
    same(comm.allreduce(1, 'sum'), 3);
  },
  { algorithms: { bcast: 'pipeline' } },
);

rankTest('components win by priority, delegate, and end in reverse order', 3, (comm, mpi, { same }) => {
  const events = [];
  const component = (name, priority, more) => ({
    name,
    query: ({ size }) =>
      size > 1 && {
        priority,
        enable: () => events.push(`+${name}`),
        disable: () => events.push(`-${name}`),
        bcast({ next }, value, root) {
          events.push(name);
          return next(value, root);
        },
        ...more,
      },
  });
  mpi.register(component('high', 200));
  mpi.register(component('middle', 100, { allreduce: ({ comm }, value) => comm.allgather(value).join('+') }));
  mpi.register(component('low', 1));
  mpi.register({ name: 'absent', available: () => false, query: () => events.push('asked') });
  events.length = 0;

  const copy = comm.dup();
  same(copy.bcast(comm.rank), 0);
  same(copy.allreduce(comm.rank, 'sum'), '0+1+2');
  same(copy.which('bcast', 1), { component: 'high', algorithm: 'custom' });
  same(copy.scan(1, 'sum'), comm.rank + 1);
  copy.free();
  same(comm.split(comm.rank).bcast(5), 5);
  same(events, ['+low', '+middle', '+high', 'high', 'middle', '-high', '-middle', '-low']);
});

rankTest("a component's messages cannot match the program's", 2, (comm, mpi, { same }) => {
  const swap = ({ comm: own }) => void own.sendrecv('module', 1 - own.rank, 1 - own.rank);
  mpi.register({ name: 'swap', query: () => ({ priority: 100, barrier: swap }) });
  const request = comm.irecv();
  comm.barrier();
  comm.send('program', 1 - comm.rank);
  same(request.wait(), 'program');
});

rankTest(
  'a pinned binomial gather is used, and refuses unequal parts',
  3,
  (comm, mpi, { refuses, same }) => {
    const [send, recv] = [Int32Array.of(comm.rank + 1), new Int32Array(3)];
    same(comm.which('gatherInto', send, recv).algorithm, 'binomial');
    comm.gatherInto(send, recv);
    if (comm.rank !== 0) return;
    same([...recv], [1, 2, 3]);
    refuses(
      () => comm.gatherInto(send, mpi.parts(recv, { counts: [1, 1, 1] })),
      /binomial needs equal parts/,
    );
  },
  { algorithms: { gather: 'binomial' } },
);
