// The module of each rank's worker.
import { main } from 'tutti-mpi/rank';
import { startThreadPool, withRust } from 'tutti-mpi/rust';
import * as heat from './pkg/heat.js';

// A canvas cannot be copied, so it is no argument of a call. The page posts it to rank 0's worker.
const canvas = new Promise((resolve) => {
  addEventListener('message', ({ data }) => data.canvas && resolve(data.canvas));
});

let plate;

export default main(
  withRust(heat, {
    async start(comm, { args: { side, threads } }) {
      await startThreadPool(heat, threads);
      plate = new heat.Plate(side, comm.rank === 0 ? await canvas : undefined);
    },
    touch(_comm, { args: { x, y, radius } }) {
      plate.touch(x, y, radius);
    },
    frame(_comm, { args: { steps } }) {
      const left = plate.advance(steps);
      plate.draw();
      return left;
    },
  }),
);
