/**
 * The seam between a rank's worker and the code that runs a program in it: `pkg/rank` for JavaScript
 * and `pkg/guest` for C. A runner may be bundled apart from the worker, so it reaches the engine only
 * through the {@link Runtime} it is given, and imports nothing but types from `pkg/generated`.
 */
import type { Thread } from '../endpoint.ts';
import type * as Bindings from '../generated/engine.js';
import type { LogExtent, LogHandle } from '../trace/capture.ts';
import type { Packed } from '../values/packed.ts';
import type { FromWorker, RunMessage, RustRequest, ToWorker } from './protocol.ts';

export type Stream = 'stdout' | 'stderr';

/** What one job offers to the program of one rank. The engine's current rank is set throughout. */
export interface Runtime {
  /** This rank's number in the world, and the world's size. */
  readonly rank: number;
  readonly size: number;
  /** This machine's index. */
  readonly host: number;
  /** How many of the ranks are on this machine. */
  readonly localSize: number;
  /** This rank's number among them. */
  readonly localRank: number;
  /** Whether the job has the `check` option. */
  readonly check: boolean;
  /** Whether it serves all calls of a service. */
  readonly inService: boolean;
  /** Set it if the program's state is no longer sound. A service then gives up its workers. */
  broken: boolean;
  /** The JavaScript function that all ranks run in this job or call. */
  program: unknown;
  /** The engine through wasm-bindgen's conversions. */
  readonly engine: typeof Bindings;
  /** The instance's own exports, with its function table. */
  readonly exports: Bindings.InitOutput;
  /** The heap. It never grows, so views of it stay valid. */
  readonly memory: WebAssembly.Memory;

  /** Appends to the job's ordered output. Waits, with MPI progressing, while the reader is behind. */
  write(stream: Stream, bytes: Uint8Array): void;
  /** Hands a value to `onEmit`, in order with the output. Waits like `write`. */
  emit(value: Packed): void;
  /** Waits for the next piece of standard input. It is empty at the end, and on every rank but 0. `check` may throw. */
  read(check?: () => void): Uint8Array;
  /** Waits for the next value that the page posted. Only rank 0 may call it. */
  take(): Packed;
  /** Like `take`, but gives `undefined` rather than wait. */
  poll(): Packed | undefined;
  /** Sends a message to {@link Launch.onMessage}, on the thread that started the job. */
  notify(message: unknown): void;
  /** Waits, with MPI progressing, until `ready`, which is asked after each {@link Wake}. Throws if the job stops. */
  waitUntil(ready: () => boolean): void;
  /** Sleeps with MPI progressing, and throws as soon as the job is stopped. */
  sleep(milliseconds: number): void;
  /** Throws `aborted` if the job has been stopped, or has ended. */
  throwIfStopped(): void;

  /** From now on the rank has threads. Another may be in the engine, so `waitUntil` leaves that alone. */
  becomeThreaded(): void;
  /** Makes threads in `waitUntil` ask again. */
  wakeThreads(): void;
  /** Ends the rank with success from one of its threads, when its own worker cannot. */
  finishFromThread(): void;

  /** The address of zeroed heap bytes, aligned to 64, that no later job will use. Throws `out-of-memory`. */
  alloc(bytes: number): number;
  /** Gives back what `alloc` returned. */
  free(address: number): void;

  /** Has pkg/rust/host.ts serve a request, which may hold `ports`, and gives the port on which that answers. */
  askHost(request: RustRequest, ports?: MessagePort[]): MessagePort;
  /** Tells the host of this rank's first failure, unless it only follows from the job's being stopped. */
  report(error: unknown): void;
  /** Fails the job with this error even if the program catches it, and throws it. */
  fail(error: unknown): never;
}

/**
 * Runs a program to its end and returns its packed result, if it has one. The worker then waits for the
 * other ranks. A `TuttiError` that is thrown fails the job with its code, anything else as `rank-failed`.
 * `aborted` errors that merely follow another rank's failure are dropped.
 */
export type Runner<Program> = (
  runtime: Runtime,
  program: Program,
) => Packed | undefined | Promise<Packed | undefined>;

/** Makes a rank in {@link Runtime.waitUntil} ask again. */
export type Wake = () => void;

/** The workers of a world, as a {@link Launch} sees them. */
export interface Workers {
  readonly plan: { ranks: number };
  readonly alive: boolean;
  /** The `nth` of the workers that run threads and spawned ranks, which starts now if it must. It speaks for `localRank`. */
  threadWorker(nth: number, localRank: number): Thread<ToWorker, FromWorker>;
  terminate(): unknown;
}

/** What a {@link Launch} needs to give ranks further workers. */
export interface LaunchedJob {
  pool: Workers;
  check: boolean;
  /** If the job is traced. */
  logs: LogHandle | undefined;
  /** The message that makes a worker run this program in the job, as one of `localSize` ranks that start together. */
  runOf(program: RunMessage['program'], localSize: number): RunMessage;
  /** A rank has been spawned, and the job ends only once that has. */
  expect(rank: number, log: LogExtent | undefined): void;
  fail(reason: unknown): void;
}

/** The longest piece of standard input that a {@link Launch}'s runner reads. */
export const INPUT_PIECE_BYTES = 64 << 10;

/** A program of another kind than JavaScript, made ready on the thread that starts the job. */
export interface Launch {
  /** The URL of a module whose default export is its {@link Runner}. */
  runner: string;
  /** Cloned for each rank's runner. */
  program: unknown;
  /** Further settings for the engine's `Config`. */
  config?: object;
  /** Called before the ranks run. It may give each a program of its own, by local rank. */
  begin?(job: LaunchedJob): RunMessage['program'][] | undefined;
  onMessage?(message: unknown, wake: Wake): void | Promise<void>;
  onEnded?(rank: number): void;
  /** Called when the job has ended, however it did. */
  close?(): void;
}
