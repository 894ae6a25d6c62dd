/** What the workers of a `{ rust }` program load. It makes rank functions of the crate's own. */
import { TuttiError } from '../error.ts';
import type { RankProgram } from '../rank/mpi.ts';
import { initialise, loadCrate } from './glue.ts';
import { withRust } from './index.ts';

/** The exports of wasm-bindgen, of wasm-bindgen-rayon and of the crate `tutti-mpi`. */
const PLUMBING = /^(__|wbg_|(default|initSync|initThreadPool)$)/;

const isPlainFunction = (value: unknown) => typeof value === 'function' && !/^class\b/.test(String(value));

/** Each takes the job's `args` as its one argument. */
export async function functionsOf(url: string): Promise<Record<string, RankProgram>> {
  const crate = await loadCrate(url);
  await initialise(crate);
  const names = Object.keys(crate).filter((name) => !PLUMBING.test(name) && isPlainFunction(crate[name]));
  if (names.length === 0)
    throw new TuttiError('invalid-argument', `${url} exports no function; mark one with #[wasm_bindgen]`);
  const rankFunction =
    (name: string): RankProgram =>
    (_, mpi) =>
      (crate[name] as CallableFunction)(mpi.args);
  return withRust(crate, Object.fromEntries(names.map((name) => [name, rankFunction(name)])));
}

export async function programOf(url: string, entry: string): Promise<RankProgram> {
  const functions = await functionsOf(url);
  if (Object.hasOwn(functions, entry)) return functions[entry] as RankProgram;
  throw new TuttiError(
    'invalid-argument',
    `${url} has no function ${entry}. Its functions are ${Object.keys(functions).join(', ')}.`,
  );
}
