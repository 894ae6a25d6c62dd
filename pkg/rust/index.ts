/** `tutti-mpi/rust`: for a rank module of your own that calls what wasm-pack has built. */
import { TuttiError } from '../error.ts';
import type { RankFunctions } from '../host/service-types.ts';
import type { RankFunction } from '../host/types.ts';
import type { RankProgram, Undeclared } from '../rank/mpi.ts';
import { currentRuntime } from '../worker/current.ts';
import { attach } from './crate.ts';
import { initialise } from './glue.ts';

export { startThreadPool } from './thread-pool.ts';

/** Gives a service's functions in a form in which they can call `crate`, and it can use MPI. */
export function withRust<Functions extends RankFunctions>(crate: object, functions: Functions): Functions;
/**
 * Gives a program in a form in which it can call `crate`, and that can use MPI. `crate` is all exports of a module
 * that wasm-pack has built. It is initialised if it needs to be.
 *
 * ```js
 * import * as crate from './pkg/pi.js';
 * export default main(withRust(crate, (comm, mpi) => crate.estimate(mpi.args.steps)));
 * ```
 */
export function withRust<Args = unknown, Result = unknown, Emitted = Undeclared, Posted = unknown>(
  crate: object,
  program: RankFunction<Args, Result, Emitted, Posted>,
): RankFunction<Args, Result, Emitted, Posted>;
export function withRust(crate: object, program: object): unknown {
  const wrap = (body: RankProgram): RankProgram =>
    async function wrapped(this: unknown, comm, mpi) {
      const runtime = currentRuntime();
      if (!runtime) throw new TuttiError('invalid-argument', 'withRust: this function runs only as a rank');
      await initialise(crate);
      // If another function calls this one, it may do so on only some of the ranks.
      const attachment = await attach(runtime, crate, runtime.program === wrapped);
      return attachment.run(mpi, () => body.call(this, comm, mpi));
    };
  if (typeof program === 'function') return wrap(program as RankProgram);
  // What is no function stays, for `createService` to refuse by name.
  const entries = Object.entries(program ?? {});
  return Object.fromEntries(
    entries.map(([name, each]) => [name, typeof each === 'function' ? wrap(each) : each]),
  );
}
