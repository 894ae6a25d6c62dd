// Heat spreads along a rod. Each rank has a piece of it, and trades its two ends with its neighbours at every step.
// The arguments are the number of cells and the number of steps.
export default (comm, mpi) => {
  const { rank, size } = comm;
  const [cells, steps] = mpi.args.map(Number);
  const own = Math.floor((cells * (rank + 1)) / size) - Math.floor((cells * rank) / size);
  const left = rank > 0 ? rank - 1 : mpi.PROC_NULL;
  const right = rank < size - 1 ? rank + 1 : mpi.PROC_NULL;

  // Cells 0 and own + 1 are copies of the neighbours' ends.
  let heat = new Float64Array(own + 2);
  let next = new Float64Array(own + 2);
  if (rank === 0) heat[0] = next[0] = 100;
  for (let step = 0; step < steps; step++) {
    comm.sendrecvInto(heat.subarray(1, 2), left, heat.subarray(own + 1), right);
    comm.sendrecvInto(heat.subarray(own, own + 1), right, heat.subarray(0, 1), left);
    for (let i = 1; i <= own; i++) next[i] = (heat[i - 1] + 2 * heat[i] + heat[i + 1]) / 4;
    [heat, next] = [next, heat];
  }

  const sum = heat.subarray(1, own + 1).reduce((all, cell) => all + cell, 0);
  const total = comm.reduce(sum, 'sum', 0);
  if (rank === 0) console.log(`The rod holds ${total.toFixed(3)} units of heat.`);
};
