// How long Python jobs take, from start to end, on one world: node bench/warm-python.js WHEELS
import { createWorld } from 'tutti-mpi';

const pyodideUrl = new URL('../node_modules/pyodide', import.meta.url);
const RANKS = 4;
const PLAIN = 'from mpi4py import MPI\nMPI.COMM_WORLD.Barrier()';
const PROGRAMS = { plain: PLAIN, numpy: `import numpy\n${PLAIN}` };

export async function measure(wheels) {
  const lines = [];
  const world = await createWorld({ ranks: RANKS });
  for (const [name, python] of Object.entries(PROGRAMS)) {
    for (const job of [1, 2, 3]) {
      const start = performance.now();
      await world.run({ python, wheels, pyodideUrl });
      lines.push(`${name}_job ${job} ${(performance.now() - start).toFixed(1)}`);
    }
  }
  await world.close();
  return lines.join('\n');
}

if (typeof document === 'undefined') console.log(await measure(process.argv[2]));
