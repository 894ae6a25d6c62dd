// Runs in the page: jobs whose ranks start threads, in a warm world and in fresh ones.
import { createWorld, run } from 'tutti-mpi';
import { createCompiler } from 'tutti-mpi/cc';
import { clangUrl, read } from '../c/support.js';

const RANKS = 3;
let warm;
let wasm;
let jobs = 0;

export const closeWorld = () => warm?.close();

/** The compiler's worker ends at once, so that it is not taken for one that a job left behind. */
async function build() {
  const compiler = createCompiler({ clangUrl });
  const files = { 'threads.c': await read('programs/threads.c') };
  return (await compiler.compile(files).finally(() => compiler.close())).wasm;
}

/** Runs one job, and throws unless it ends as it must. `cold` gives each job workers of its own. */
export async function oneJob(cold) {
  wasm ??= await build();
  if (!cold) warm ??= await createWorld({ ranks: RANKS });
  const options = { args: ['soils'] };
  const { stdout } = await (cold ? run({ wasm }, { ...options, ranks: RANKS }) : warm.run({ wasm }, options));
  jobs++;
  if (stdout !== '0 found old data\n'.repeat(RANKS)) throw new Error(`job ${jobs} printed ${stdout}`);
}
