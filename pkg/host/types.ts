/** The public types of starting a job, and how a program's own types reach the page. */
import type { WasmProgram } from '../guest/launch.ts';
import type { PythonProgram } from '../python/launch.ts';
import type { Undeclared } from '../rank/mpi.ts';
import type { Comm, Mpi } from '../rank/types.ts';
import type { Warning } from '../report.ts';
import type { RustProgram } from '../rust/program.ts';
import type { Trace } from '../trace/types.ts';
import type { PerRank } from './args.ts';
import type { Closeable } from './dispose.ts';
import type { JobOptions } from './options.ts';

/** What every rank runs. It may be `async`. The type of its `mpi` says what it takes from the page, and emits. */
export type RankFunction<Args = unknown, Result = unknown, Emitted = Undeclared, Posted = unknown> = (
  comm: Comm,
  mpi: Mpi<Args, Emitted, Posted>,
) => Result | Promise<Result>;

/** A key that exists only in types. */
declare const exported: unique symbol;

/**
 * A module whose default export has the type `Export`: its URL, its text, or a function that starts a worker whose
 * module calls `main` from `tutti-mpi/rank`. Bundlers follow the last form.
 *
 * ```ts
 * import type sum from './rank.ts';
 * const program: RankModule<typeof sum> = { worker };
 * const { results } = await run(program, { args }); // both have the types of sum
 * ```
 */
export type RankModule<Export> = (URL | { source: string } | { worker: () => object }) & {
  readonly [exported]?: Export;
};

export type Program<Args = unknown, Result = unknown, Emitted = Undeclared, Posted = unknown> =
  /** It is copied to the workers as text, so it can use no outer variable or import. */
  | RankFunction<Args, Result, Emitted, Posted>
  /** A module whose default export is such a function. */
  | RankModule<RankFunction<Args, Result, Emitted, Posted>>
  /** A compiled C or C++ program. */
  | WasmProgram
  | PythonProgram
  /** What wasm-pack has built. */
  | RustProgram;

/**
 * `Options` with the `args` of a program that takes `Args`. `Given` is inferred as the keys that the caller wrote, so
 * that leaving out `args` is an error, while options whose type merely allows for it can still be passed on.
 */
export type WithArgs<Options, Args, Given extends PropertyKey> = Omit<Options, 'args'> & {
  args?: Args | PerRank<Args>;
} & { [Key in Given]?: unknown } & ('args' extends Given
    ? unknown
    : undefined extends Args
      ? unknown
      : { args: unknown });

export interface JobResult<Result = unknown> {
  /** `results[r]` is what rank `r` returned. */
  results: Result[];
  stdout: string;
  stderr: string;
  /** With `check`. Their messages also end `stderr`. */
  warnings?: Warning[];
  /** With `trace`. */
  trace?: Trace;
}

/** A job that has been started. */
export interface Job<Result = unknown, Posted = unknown> extends Promise<JobResult<Result>> {
  /** Queues a value for `mpi.take()` or `mpi.poll()` on rank 0. Once the job has ended, it does nothing. */
  post(value: Posted): void;
}

/** Workers that stay warm between jobs. */
export interface World extends Closeable {
  /** How many ranks run on this machine. */
  readonly ranks: number;
  /** Runs a program that needs no `args`. */
  run<Result = unknown, Args = unknown, Emitted = Undeclared, Posted = unknown>(
    program: Program<Args | undefined, Result, Emitted, Posted>,
  ): Job<Result, Posted>;
  /** Runs a job, after those started before it. A failed job leaves the world usable. */
  run<
    Result = unknown,
    Args = unknown,
    Emitted = Undeclared,
    Posted = unknown,
    Given extends keyof JobOptions = 'args',
  >(
    program: Program<Args, Result, Emitted, Posted>,
    options: WithArgs<JobOptions<unknown, NoInfer<Emitted>>, Args, Given> | undefined,
  ): Job<Result, Posted>;
  /** Ends the workers. Unfinished jobs reject with `aborted`. */
  close(): Promise<void>;
}
